#include <landau/base/error.h>
#include <landau/simulation/grid_ladder.h>
#include <landau/simulation/reductions.h>

#include <map>

namespace Landau
{
namespace
{
/// The range of (wanted radius / radius)², which for a Maxwellian is T over the grid's own.
constexpr double lowest_fill = 0.85;
constexpr double highest_fill = 1.3;

LANDAU_INLINE double wanted_radius(const Footprint &print)
{
  return std::fmax(std::fmax(5.5 * std::sqrt(print.mean_square() / 3), print.reach(4.5)),
                   1.2 * print.tail_radius);
}

/// The largest wanted radius over the actual one, among the species on @p grid.
LANDAU_INLINE double size_ratio(const Footprint *prints, const int *grids, const int n_species,
                                const int grid)
{
  double ratio = 0;
  for (int a = 0; a < n_species; ++a)
    if (grids[a] == grid)
      ratio = std::fmax(ratio, wanted_radius(prints[a]) / prints[a].grid_radius);
  return ratio;
}

/// The change of level that brings a grid nearest to the middle of its range.
int best_shift(const double ratio)
{
  const double middle = std::pow(lowest_fill * highest_fill, 0.25);
  return static_cast<int>(std::lround(levels_per_octave * std::log2(ratio / middle)));
}

std::vector<int> list_grids(const Plasma &plasma)
{
  std::vector<int> grids;
  for (const Species &species : plasma.species)
    grids.push_back(species.grid);
  return grids;
}
} // namespace

GridLadder::GridLadder(BatchOperator &batch_operator, std::vector<bool> movable_grids)
    : plasma(batch_operator.plasma()), movable(std::move(movable_grids)),
      grid_of_species(to_device("Landau::GridLadder::grids", list_grids(plasma))),
      transfer(batch_operator)
{
  require(movable.size() == plasma.grids.size(), "A GridLadder got ", movable.size(), " flags for ",
          plasma.n_grids(), " grids.");
}

std::vector<Footprint> GridLadder::place(const Batch &batch,
                                         const std::span<const BiMaxwellian> states) const
{
  const int n_species = plasma.n_species();
  const std::size_t n_grids = plasma.grids.size(), n_vertices = batch.n_vertices();
  require(states.size() == n_vertices * n_species && batch.scale.size() == n_vertices &&
              batch.level.size() == n_vertices * n_grids,
          "To place grids, each vertex needs a scale, levels, and a state of each species.");

  const std::vector<int> grids = list_grids(plasma);
  std::vector<double> base_radius;
  for (const VelocityGrid &grid : plasma.grids)
    base_radius.push_back(grid.unit * inner_radius(grid.mesh));
  const bool has_scale = std::find(movable.begin(), movable.end(), false) == movable.end();
  const int reference_grid =
      std::min_element(plasma.species.begin(), plasma.species.end(), [](auto &a, auto &b) {
        return a.mass < b.mass;
      })->grid;

  std::vector<Footprint> footprints(states.size());
  std::vector<double> scales(n_vertices, 1);
  std::vector<int> levels(n_vertices * n_grids);
  for (std::size_t vertex = 0; vertex < n_vertices; ++vertex) {
    Footprint *const prints = &footprints[vertex * n_species];
    int *const level = &levels[vertex * n_grids];
    for (int a = 0; a < n_species; ++a) {
      prints[a] = make_footprint(states[vertex * n_species + a], plasma.species[a].mass);
      prints[a].grid_radius = base_radius[grids[a]];
    }
    if (has_scale)
      scales[vertex] = size_ratio(prints, grids.data(), n_species, reference_grid);
    for (int g = 0; g < plasma.n_grids(); ++g)
      if (movable[g])
        level[g] = best_shift(size_ratio(prints, grids.data(), n_species, g) / scales[vertex]);
    for (int a = 0; a < n_species; ++a)
      prints[a].grid_radius *= scales[vertex] * level_ratio(level[grids[a]]);
  }
  copy_to_device(batch.scale.data(), scales.data(), scales.size());
  copy_to_device(batch.level.data(), levels.data(), levels.size());
  return footprints;
}

std::vector<GridLadder::Move> GridLadder::plan(const Footprints &footprints) const
{
  const auto grids = grid_of_species;
  const int n_species = plasma.n_species();
  std::vector<Move> moves;
  for (int g = 0; g < plasma.n_grids(); ++g) {
    if (!movable[g])
      continue;
    const auto ratio = KOKKOS_LAMBDA(const int vertex)
    {
      return size_ratio(&footprints(vertex, 0), grids.data(), n_species, g);
    };
    const std::vector<int> misfits = select_indices(
        "Landau::GridLadder::find_misfits", footprints.extent_int(0),
        KOKKOS_LAMBDA(const int vertex) {
          const double fill = ratio(vertex) * ratio(vertex);
          return (fill > 0 && fill < lowest_fill) || fill > highest_fill;
        });
    if (misfits.empty())
      continue;

    const auto vertices = to_device("Landau::GridLadder::misfits", misfits);
    const auto device_ratios = allocate<double *>("Landau::GridLadder::ratios", misfits.size());
    for_each_index(
        "Landau::GridLadder::ratios", vertices.extent_int(0),
        KOKKOS_LAMBDA(const int i) { device_ratios(i) = ratio(vertices(i)); });
    const std::vector<double> ratios = to_host(device_ratios);

    std::map<int, std::vector<int>> vertices_by_shift;
    for (std::size_t i = 0; i < misfits.size(); ++i)
      vertices_by_shift[best_shift(ratios[i])].push_back(misfits[i]);
    for (auto &[shift, group] : vertices_by_shift)
      moves.push_back({g, shift, std::move(group)});
  }
  return moves;
}

int GridLadder::make_moves(const Batch &batch, const std::span<const Move> moves)
{
  std::size_t n_moves = 0;
  for (const Move &move : moves) {
    transfer.move(batch, move.vertices, move.grid, move.shift);
    n_moves += move.vertices.size();
  }
  return static_cast<int>(n_moves);
}
} // namespace Landau
