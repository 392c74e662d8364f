#include <landau/base/error.h>
#include <landau/base/pack_team.h>
#include <landau/physics/integral_cache.h>
#include <landau/simulation/tile_loader.h>
#include <landau/solvers/status.h>

#include <map>
#include <numeric>

namespace Landau
{
namespace
{
/// Throws an Error unless all @p values are finite and not below @p least.
void require_usable(const PerVertex &values, const double least, const char *name,
                    const Batch &batch)
{
  const int n_vertices = batch.n_vertices(), n_values = values.values.extent_int(0);
  require(n_values == 0 || n_values == n_vertices, "The batch has ", n_vertices,
          " vertices, but the ", name, " has ", n_values, " values.");
  const auto is_usable = KOKKOS_LAMBDA(const double value)
  {
    return value >= least && std::isfinite(value);
  };
  int first = is_usable(values.uniform) ? n_vertices : 0;
  if (n_values > 0)
    Kokkos::parallel_reduce(
        "Landau::TileLoader::require_usable", index_range(n_values),
        KOKKOS_LAMBDA(const int vertex, int &found) {
          if (!is_usable(values(vertex)))
            found = std::min(found, vertex);
        },
        Kokkos::Min<int>(first));
  if (first < n_vertices)
    fail("Vertex ", batch.first_vertex + first, " has the ", name, " ",
         n_values > 0 ? to_host(values.values)[first] : values.uniform, "; it must be finite",
         least > 0    ? " and positive."
         : least == 0 ? " and not negative."
                      : ".");
}

template <class View>
bool all_equal(const View &view, const int value)
{
  return std::ranges::all_of(to_host(view), [=](const auto entry) { return entry == value; });
}

/// Copies to whichever of a batch's entry and a tile's is not constant.
LANDAU_INLINE void copy_entry(const double &batch, double &tile)
{
  tile = batch;
}

LANDAU_INLINE void copy_entry(double &batch, const double &tile)
{
  batch = tile;
}

/// Copies the first @p n_vertices columns, or only the converged ones if there is a @p status.
template <class Values, class T>
void transpose(const Values &values, const Rows<T> rows, const int *vertex_of_column,
               const int n_vertices, const Rows<const int> status, const Columns &columns)
{
  const int n_rows = values.extent_int(1);
  auto *const data = values.data();
  for_each_pack<8, 6>(
      "Landau::TileLoader::transpose", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        for (int column = team.vertex; column < std::min(team.vertex + lane_width, n_vertices);
             ++column)
          if (!status || status(0, column) == code(Status::converged)) {
            auto *const vertex = data + std::ptrdiff_t{vertex_of_column[column]} * n_rows;
            team.for_each(0, n_rows, [&](const int i) { copy_entry(vertex[i], rows(i, column)); });
          }
      });
}
} // namespace

TileLoader::TileLoader(const Discretization &discretization)
    : discretization(discretization), vectors(3, Workspace<double>("Landau::TileLoader::vector"))
{
  std::vector<double> host_units;
  for (const VelocityGrid &grid : discretization.plasma.grids)
    host_units.push_back(grid.unit);
  units = to_device("Landau::TileLoader::units", host_units);
}

void TileLoader::validate(const Batch &batch, const PerVertex &step,
                          const Conditions &conditions) const
{
  require_shape(batch.f, batch.n_vertices());
  require(batch.n_vertices() <= n_known_vertices - batch.first_vertex, "The batch reaches vertex ",
          batch.first_vertex + batch.n_vertices() - 1, ", but a term has data for ",
          n_known_vertices, " vertices only.");
  require(batch.level.size() == 0 || (batch.level.extent_int(0) == batch.n_vertices() &&
                                      batch.level.extent_int(1) == discretization.plasma.n_grids()),
          "Batch::level needs an entry for each vertex and grid.");
  constexpr double lowest = std::numeric_limits<double>::lowest();
  if (batch.scale.size() > 0)
    require_usable(batch.scale, std::numeric_limits<double>::min(), "velocity scale", batch);
  require_usable(step, 0, "step", batch);
  require_usable(conditions.electric_field, lowest, "electric field", batch);
  for (const PerVertex &field : conditions.transverse_field) {
    require_usable(field, lowest, "transverse electric field", batch);
    require(discretization.plasma.dimension() == 3 ||
                (field.uniform == 0 && all_equal(field.values, 0)),
            "A transverse electric field needs 3V.");
  }
  require(!discretization.plasma.is_relativistic ||
              (all_equal(batch.scale, 1) && all_equal(batch.level, 0)),
          "A relativistic plasma needs the scale 1 and the level 0 at all vertices.");
  require(batch.ledger.size() == 0 ||
              (batch.ledger.extent_int(0) == batch.n_vertices() &&
               batch.ledger.extent_int(1) == ledger_entry(discretization.plasma.n_species())),
          "Batch::ledger has the wrong shape; see make_ledger().");
  require_usable(conditions.time, lowest, "time", batch);
}

void TileLoader::require_shape(const DeviceView<const double **> &values,
                               const int n_vertices) const
{
  require(values.extent_int(0) == n_vertices &&
              (n_vertices == 0 || values.extent_int(1) == discretization.blocks.n_rows),
          "An array has the shape ", values.extent(0), " × ", values.extent(1), ", but there are ",
          n_vertices, " vertices with ", discretization.blocks.n_rows, " unknowns.");
}

std::vector<TileLoader::Group> TileLoader::group_by_levels(const Batch &batch) const
{
  const std::size_t n_grids = discretization.plasma.n_grids();
  const std::vector<int> levels = to_host(batch.level);
  std::map<std::vector<int>, std::vector<int>> vertices_with;
  auto group = vertices_with.end();
  std::vector<int> differences(n_grids);
  for (int vertex = 0; vertex < batch.n_vertices(); ++vertex) {
    for (std::size_t g = 1; g < n_grids && !levels.empty(); ++g)
      differences[g] = levels[vertex * n_grids + g] - levels[vertex * n_grids];
    if (vertex == 0 || (!levels.empty() && group->first != differences))
      group = vertices_with.try_emplace(differences).first;
    group->second.push_back(vertex);
  }
  std::vector<Group> groups;
  groups.reserve(vertices_with.size());
  for (auto &[key, vertices] : vertices_with)
    groups.push_back({key, std::move(vertices)});
  return groups;
}

// A CPU tile stays in cache while one reading of a table serves it. A GPU tile fills the card, with
// a few GiB of work space.
int TileLoader::tile_size() const
{
  const int n_unknowns = discretization.blocks.n_rows;
  return on_gpu ? std::clamp((1 << 25) / n_unknowns, 1, 1 << 15)
                : std::clamp((1 << 21) / n_unknowns, 1, 32) * concurrency();
}

std::vector<TileLoader::Group> TileLoader::make_tiles(const std::span<const Group> groups,
                                                      const int size) const
{
  const std::size_t largest = round_up(std::max(size, 1), pack_width);
  // So many columns take little longer than one. The fast sum has no such slack.
  const std::size_t largest_joined = IntegralCache::has_only_tables(discretization)
                                         ? std::min<std::size_t>(largest, on_gpu ? 512 : pack_width)
                                         : 0;
  std::vector<Group> tiles, joined;
  int n_sets = Tile::max_ratio_sets;
  for (const auto &[levels, vertices] : groups)
    if (vertices.size() >= largest_joined)
      for (auto next = vertices.begin(); next != vertices.end();) {
        const auto begin =
            std::exchange(next, next + std::min<std::size_t>(largest, vertices.end() - next));
        tiles.push_back({levels, {begin, next}});
      }
    else if (!vertices.empty()) {
      if (n_sets == Tile::max_ratio_sets ||
          joined.back().vertices.size() + vertices.size() > largest_joined) {
        joined.emplace_back();
        n_sets = 0;
      }
      ++n_sets;
      for (const int vertex : vertices) {
        joined.back().vertices.push_back(vertex);
        std::ranges::copy(levels, std::back_inserter(joined.back().levels));
      }
    }
  std::ranges::move(joined, std::back_inserter(tiles));
  return tiles;
}

Tile TileLoader::load(const Batch &batch, const std::span<const int> levels,
                      const std::span<const int> vertices, const Conditions &conditions,
                      const std::optional<PerVertex> &step)
{
  n_vertices = static_cast<int>(vertices.size());
  columns = Columns::for_vertices(n_vertices);
  std::vector<int> padded(vertices.begin(), vertices.end());
  padded.resize(columns.count, vertices.back());
  const int *vertex_of = vertex_of_column = vertex_storage.upload(padded);

  const int n_grids = discretization.plasma.n_grids();
  const Rows<int> index = index_storage.rows(1, columns);
  const Vector steps = condition_storage.rows(5 + n_grids, columns), time = steps.from(1),
               field = steps.from(2), scales = steps.from(5);
  const PerVertex step_of = step.value_or(1.), elapsed = step.value_or(0.);
  const double *unit = units.data();
  for_each_index(
      "Landau::TileLoader::load", columns.count, KOKKOS_LAMBDA(const int column) {
        const int vertex = vertex_of[column];
        index(0, column) = batch.first_vertex + vertex;
        steps(0, column) = step_of(vertex);
        time(0, column) = conditions.time(vertex) + elapsed(vertex);
        for (int axis = 0; axis < 3; ++axis)
          field(axis, column) = conditions.field_at(vertex)[axis];
        for (int g = 0; g < n_grids; ++g) {
          const double level = batch.level.size() > 0 ? batch.level(vertex, g) : 0;
          scales(g, column) = unit[g] * (batch.scale.size() > 0 ? batch.scale(vertex) : 1) *
                              std::exp2(level / levels_per_octave);
        }
      });
  Vector ledger;
  if (batch.ledger.size() > 0) {
    ledger = ledger_storage.rows(batch.ledger.extent_int(1), columns);
    transpose(DeviceView<const double **>(batch.ledger), ledger, vertex_of, columns.count, {},
              columns);
  }
  return {.columns = columns,
          .index = index,
          .step = steps,
          .time = time,
          .electric_field = field,
          .scales = scales,
          .ledger = ledger,
          .levels = levels};
}

void TileLoader::for_each_tile(const Batch &batch, const Conditions &conditions,
                               const std::function<void(const Tile &, std::span<const int>)> &work)
{
  validate(batch, {}, conditions);
  for (const auto &[levels, vertices] : make_tiles(group_by_levels(batch), tile_size()))
    work(load(batch, levels, vertices, conditions), vertices);
  Kokkos::fence();
}

Vector TileLoader::vector(const int slot)
{
  return vectors[slot].rows(discretization.blocks.n_rows, columns);
}

Vector TileLoader::gather(const int slot, const DeviceView<const double **> &values)
{
  const Vector rows = vector(slot);
  transpose(values, rows, vertex_of_column, columns.count, {}, columns);
  return rows;
}

void TileLoader::scatter(const DeviceView<double **> &values, const ConstVector rows,
                         const Rows<const int> status) const
{
  transpose(values, rows, vertex_of_column, n_vertices, status, columns);
}
} // namespace Landau
