#include <landau/simulation/wide_cells.h>

namespace Landau
{
namespace
{
/// Standard deviations in a cell, up to which its nodes see a bump.
constexpr double widest_cell = 3;

/// Cells span at most so many standard deviations of a bump, or this share of their distance from
/// its crest, to keep it positive as it widens.
struct Flanks
{
  double n_widths, grading;
};

/// The default mesh does as much for a Maxwellian as the first.
constexpr Flanks plain_flanks = {1.55, 0.45}, front_flanks = {1, 0.37};

/// A tail that flows out is too faint for the error indicator. Its cells span at most so many
/// standard deviations of the bulk, or this share of their speed; less in the shell that absorbs
/// it.
constexpr double widest_tail_cell = 1, tail_grading = 0.2, shell_grading = 0.1;

/// The cells of one vertex, in m/s.
struct Cells
{
  /// Marks those wider than @p width for which applies(centre, size) holds.
  template <class Rule>
  void mark(const double width, const Rule &applies) const
  {
    for (int cell = 0; cell < mesh.n_cells() && scale * largest > width; ++cell) {
      const Velocity size = scale * to_velocity(mesh.dim, &mesh.cell_sizes[mesh.dim * cell]);
      if (size[0] > width &&
          applies(scale * to_velocity(mesh.dim, &mesh.cell_origins[mesh.dim * cell]) + 0.5 * size,
                  size))
        is_wide[cell] = true;
    }
  }

  const MeshTables &mesh;
  double largest, scale;
  std::vector<bool> &is_wide;
};

double least_width(const Bump &bump)
{
  return std::min(bump.parallel_width, bump.perpendicular_width);
}

void mark_crest(const Cells &cells, const Bump &bump)
{
  cells.mark(widest_cell * least_width(bump), [&](const Velocity &centre, const Velocity &size) {
    return bump.distance(centre) < 0.51 * size.norm();
  });
}

void mark_flanks(const Cells &cells, const Bump &bump, const Flanks &flanks)
{
  cells.mark(flanks.n_widths * least_width(bump),
             [&](const Velocity &centre, const Velocity &size) {
               return bump.distance(centre) < size[0] / flanks.grading;
             });
}

void mark_tail(const Cells &cells, const Bump &bulk, const double outflow_speed)
{
  cells.mark(widest_tail_cell * bulk.parallel_width,
             [&](const Velocity &centre, const Velocity &size) {
               const double speed = centre.norm();
               return size[0] > (speed > outflow_speed ? shell_grading : tail_grading) * speed &&
                      speed - size.norm() / 2 < outflow_margin * outflow_speed;
             });
}
} // namespace

bool has_sharp_front(const Case &setup, const SpeciesSettings &species)
{
  return !species.sources.empty() && setup.plasma.collisions == Collisions::test_particle &&
         setup.plasma.dimension() == 2;
}

std::vector<bool> find_wide_cells(const Case &setup, const int grid, const Batch &batch,
                                  const CellDemand demand)
{
  const MeshTables &mesh = setup.plasma.grids[grid].mesh;
  const std::vector<double> scales = batch.velocity_scales(setup.plasma, grid);
  const double largest = std::ranges::max(mesh.cell_sizes);
  std::vector<bool> is_wide(mesh.n_cells());
  for (int a = 0; a < setup.plasma.n_species(); ++a) {
    const SpeciesSettings &species = setup.settings.species[a];
    const bool has_flanks = demand == CellDemand::positive && mesh.dim == 2 &&
                            (!species.sources.empty() || setup.plasma.is_relativistic);
    for (int i = 0; i < batch.n_vertices() && setup.plasma.species[a].grid == grid; ++i) {
      const Cells cells = {mesh, largest, scales[i], is_wide};
      for (const Bump &bump : species.all_bumps(batch.first_vertex + i))
        if (has_flanks)
          mark_flanks(cells, bump, has_sharp_front(setup, species) ? front_flanks : plain_flanks);
        else
          mark_crest(cells, bump);
      if (species.outflow_speed)
        mark_tail(cells, species.bump(batch.first_vertex + i, species.mass),
                  *species.outflow_speed);
    }
  }
  return is_wide;
}
} // namespace Landau
