#include <landau/simulation/case_meshes.h>
#include <landau/simulation/cell_errors.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/initial_state.h>
#include <landau/simulation/wide_cells.h>

namespace Landau
{
namespace
{
/// Values of f that are sampled at once.
constexpr int slab_entries = 1 << 22;

/// The factor on the tolerance that keeps f positive ahead of a sharp front.
constexpr double front_weight = 3.5e-3;

/// The least share that a component has in its species, with density and energy counted alike.
double weakest_share(const SpeciesSettings &species, const int n_vertices)
{
  double weakest = 1;
  for (int vertex = 0; vertex < n_vertices && !species.further_components.empty(); ++vertex) {
    const std::vector<Bump> bumps = species.bumps(vertex);
    Moments all;
    for (const Bump &bump : bumps)
      bump.add_to(all, 1);
    for (const Bump &bump : bumps) {
      Moments own;
      bump.add_to(own, 1);
      weakest = std::min(weakest, (own.density / all.density + own.energy() / all.energy()) / 2);
    }
  }
  return weakest;
}
} // namespace

CaseMeshes::CaseMeshes(Case &setup, MeshRefiner mesh_refiner)
    : setup(setup), refiner(std::move(mesh_refiner)),
      grids(setup.plasma.n_grids(), {.control = setup.settings.adaptation})
{
  for (int a = 0; a < setup.plasma.n_species(); ++a) {
    const SpeciesSettings &species = setup.settings.species[a];
    Grid &grid = grids[setup.plasma.species[a].grid];
    grid.adapts = refiner && !species.grid_levels;
    grid.has_one_peak = grid.has_one_peak && species.has_one_peak();
    grid.keeps_cells = grid.keeps_cells || !species.sources.empty() || species.outflow_speed ||
                       setup.plasma.is_relativistic;
    grid.has_formula = grid.has_formula || !species.formula.empty();
    // The root splits the difference: the bulk gets finer cells than it needs, and the component
    // coarser ones.
    const double weight =
        std::sqrt(std::max(weakest_share(species, setup.settings.n_vertices), 1e-4)) *
        (has_sharp_front(setup, species) ? front_weight : 1);
    grid.control.tolerance =
        std::min(grid.control.tolerance, weight * setup.settings.adaptation.tolerance);
  }
}

std::vector<CellErrors> CaseMeshes::estimate_initial_errors() const
{
  const Plasma &plasma = setup.plasma;
  std::vector<CellErrors> errors;
  for (const VelocityGrid &grid : plasma.grids)
    errors.push_back({std::vector<double>(grid.mesh.n_cells())});
  communicator.together([&] {
    BatchOperator batch_operator(plasma);
    const GridLadder ladder(batch_operator, find_movable_grids(setup));
    const Survey survey(batch_operator);
    Footprints footprints;
    communicator.share(setup.settings.n_vertices)
        .for_each_slab(1 + slab_entries / plasma.n_unknowns(), [&](const VertexRange &slab) {
          Batch batch = make_batch(plasma, slab.size());
          batch.first_vertex = slab.begin;
          place_initial_state(setup, ladder, batch);
          fill_initial_state(setup, batch_operator, batch);
          survey.measure(footprints, batch);
          for (int g = 0; g < plasma.n_grids(); ++g) {
            // Until the nodes see every bump, the interpolant says nothing.
            const std::vector<bool> is_wide =
                find_wide_cells(setup, g, batch, CellDemand::positive);
            const bool is_seen = std::ranges::count(is_wide, true) == 0;
            const std::vector<double> found = estimate_cell_errors(plasma, g, batch, footprints);
            for (std::size_t cell = 0; cell < found.size(); ++cell)
              errors[g].values[cell] = std::fmax(errors[g].values[cell], is_seen ? found[cell]
                                                                         : is_wide[cell] ? 1
                                                                                         : 0);
          }
        });
  });
  for (CellErrors &each : errors)
    communicator.maximize(each.values);
  return errors;
}

void CaseMeshes::resolve_initial_state()
{
  if (std::ranges::none_of(grids, &Grid::adapts))
    return;
  // Nothing says where a formula is narrow, so its mesh starts fine everywhere and is coarsened.
  for (int g = 0; g < std::ssize(grids); ++g)
    if (MeshTables &mesh = setup.plasma.grids[g].mesh; grids[g].adapts && grids[g].has_formula)
      mesh = refiner(mesh.degree, mesh.dim, [&](const Velocity &, const double size) {
        return size > (mesh.dim == 2 ? 1.5 / 32 : 1.5 / 8);
      });

  // Meshes at their cap may never settle.
  constexpr int n_coarsenings = 4, max_rounds = 30;
  bool has_changed = true;
  for (int round = 0; round < max_rounds && has_changed; ++round) {
    const std::vector<CellErrors> errors = estimate_initial_errors();
    has_changed = false;
    for (int g = 0; g < std::ssize(grids); ++g)
      if (grids[g].adapts &&
          adapt_grid(g, {&errors[g], 1}, grids[g].has_formula && round < n_coarsenings))
        has_changed = true;
  }
}

void CaseMeshes::drop_harmful(std::vector<GridLadder::Move> &moves) const
{
  std::erase_if(moves, [&](const GridLadder::Move &move) {
    return !grids[move.grid].has_one_peak && (move.shift < 0 || !grids[move.grid].adapts);
  });
}

bool CaseMeshes::adapt(const Batch &batch, const Footprints &footprints,
                       const std::span<const GridLadder::Move> moves, const bool may_coarsen)
{
  bool has_changed = false;
  for (int g = 0; g < std::ssize(grids); ++g) {
    if (!grids[g].adapts)
      continue;
    std::vector<double> range(2);
    for (const GridLadder::Move &move : moves)
      if (move.grid == g)
        range = {std::fmax(range[0], -move.shift), std::fmax(range[1], move.shift)};
    communicator.maximize(range);

    std::vector<CellErrors> errors;
    for (int shift = -static_cast<int>(range[0]); shift <= range[1]; ++shift) {
      const auto move = std::ranges::find_if(
          moves, [&](const auto &each) { return each.grid == g && each.shift == shift; });
      std::optional<std::vector<int>> vertices;
      if (shift != 0)
        vertices = move == moves.end() ? std::vector<int>() : move->vertices;
      errors.push_back(
          {estimate_cell_errors(setup.plasma, g, batch, footprints, vertices), level_ratio(shift)});
      communicator.maximize(errors.back().values);
      // A moved cell overlaps its neighbours only in part, so its demands on them are overstated.
      for (double &error : errors.back().values)
        error *= shift == 0 ? 1 : 0.25;
    }
    if (adapt_grid(g, errors, may_coarsen && !grids[g].keeps_cells))
      has_changed = true;
  }
  return has_changed;
}

bool CaseMeshes::adapt_grid(const int grid, const std::span<const CellErrors> errors,
                            const bool may_coarsen)
{
  MeshTables &mesh = setup.plasma.grids[grid].mesh;
  if (may_coarsen && least_cells == 0)
    least_cells =
        refiner(mesh.degree, mesh.dim, [](const Velocity &, double) { return false; }).n_cells();
  std::optional<MeshTables> better;
  communicator.together([&] {
    better = adapt_mesh(mesh, errors, grids[grid].control, refiner,
                        may_coarsen && mesh.n_cells() > least_cells);
  });
  if (better)
    mesh = std::move(*better);
  return better.has_value();
}
} // namespace Landau
