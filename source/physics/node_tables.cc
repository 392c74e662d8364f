#include <landau/base/pack_team.h>
#include <landau/physics/collision_integral.h>
#include <landau/physics/node_tables.h>

#include <unordered_map>

namespace Landau
{
namespace
{
using Components = NodeTables::Components;

/// The nodes on one side of some pairs, numbered as they come.
struct NodeList
{
  void add(const int first_site)
  {
    if (numbers.try_emplace(first_site, size()).second)
      first_sites.push_back(first_site);
  }

  int size() const { return static_cast<int>(first_sites.size()); }

  std::unordered_map<int, int> numbers;
  std::vector<int> first_sites;
};

PerPart<HostMatrix> whole_tables(const Interaction &interaction, const LikePairs &kind)
{
  const int dim = interaction.dim, n_entries = n_symmetric(dim),
            n_targets = static_cast<int>(kind.targets.size()),
            n_sources = static_cast<int>(kind.sources.size());
  HostMatrix diffusion(n_entries * n_targets, n_sources), drag(dim * n_targets, dim * n_sources);
  for (int p = 0; p < n_targets; ++p)
    for (int q = 0; q < n_sources; ++q) {
      const PairTensors<double> u = interaction(kind.targets[p], kind.sources[q]);
      for (int c = 0; c < n_entries; ++c)
        diffusion(n_entries * p + c, q) = u.diffusion[c];
      for (int i = 0; i < dim; ++i)
        for (int j = 0; j < dim; ++j)
          drag(dim * p + i, dim * q + j) = u.drag[dim * i + j];
    }
  return {std::move(diffusion), std::move(drag)};
}

/// A table as left × right. That of neighbours has a high rank, and is all in left.
struct Factors
{
  Factors(HostMatrix table, const double tolerance) : left(std::move(table))
  {
    if (auto found = interpolate_columns(left, tolerance, FactoredMatrix::useful_rank(left))) {
      left = std::move(found->left);
      right = std::move(found->right);
    }
  }

  HostMatrix left;
  std::optional<HostMatrix> right;
};

/// The left factors side by side, and the right ones one below the other.
struct Stack
{
  Stack(const std::vector<Factors> &tables, const int n_inputs)
  {
    int n_columns = 0, n_rows = 0;
    for (const auto &[own_left, own_right] : tables) {
      places.push_back({n_columns, own_right ? n_inputs + n_rows : 0, own_left.n_columns()});
      n_columns += own_left.n_columns();
      n_rows += own_right ? own_right->n_rows() : 0;
    }
    left = {tables[0].left.n_rows(), n_columns};
    right = {n_rows, n_inputs};
    for (std::size_t t = 0; t < tables.size(); ++t) {
      const auto &[own_left, own_right] = tables[t];
      for (int i = 0; i < left.n_rows(); ++i)
        std::copy_n(&own_left(i, 0), places[t].rank, &left(i, places[t].first_column));
      if (own_right)
        std::copy_n(&(*own_right)(0, 0), places[t].rank * n_inputs,
                    &right(places[t].first_row - n_inputs, 0));
    }
  }

  HostMatrix left{0, 0}, right{0, 0};
  std::vector<NodeTables::Place> places;
};

/// Column c stands for number first + c of all nodes of all vertices.
struct NodeTile
{
  /// Idle columns repeat the last.
  LANDAU_INLINE int number(const int column) const
  {
    return first + std::min(column, columns.n_vertices - 1);
  }

  LANDAU_INLINE int vertex(const int column) const { return number(column) / n_nodes; }
  LANDAU_INLINE int node(const int column) const { return number(column) % n_nodes; }
  LANDAU_INLINE int first_site(const int column) const { return first_sites[node(column)]; }

  const int *first_sites;
  int n_nodes, first;
  Columns columns;
};

std::vector<NodeTile> cut(const DeviceView<int *> &nodes, const int n_vertices)
{
  const int size = on_gpu ? 1 << 13 : 32 * concurrency(), count = nodes.extent_int(0) * n_vertices;
  std::vector<NodeTile> tiles;
  for (int first = 0; first < count; first += size)
    tiles.push_back({nodes.data(), nodes.extent_int(0), first,
                     Columns::for_vertices(std::min(size, count - first))});
  return tiles;
}

void gather(const Vector dst, const SiteArrays &arrays, const Components &inputs,
            const NodeTile &tile)
{
  for_each_pack(
      "Landau::NodeTables::gather", tile.columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const auto starts = make_tensor<lane_width>([&](const int lane) {
          const int column = team.vertex + lane;
          return arrays.input(tile.vertex(column), tile.first_site(column)) + inputs.first;
        });
        team.for_each(0, inputs.n_sites, [&](const int site) {
          for (int c = 0; c < inputs.count; ++c)
            team.lanes(dst).set(site * inputs.count + c, make_simd([&](const int lane) {
                                  return starts[lane][site * SiteArrays::n_inputs + c];
                                }));
        });
      });
}

/// Takes the rows of each table from the column of @p src that the target's link names.
void collect(const Vector dst, const ConstVector src, const int n_sources,
             const NodeTables::Link *links, const DeviceView<NodeTables::Place *> &all_places,
             const NodeTile &tile)
{
  const NodeTables::Place *places = all_places.data();
  for_each_pack<4, 12>(
      "Landau::NodeTables::collect", tile.columns, all_places.extent_int(0),
      KOKKOS_LAMBDA(const PackTeam &team) {
        Pack factor = {};
        int columns[lane_width];
        for (int lane = 0; lane < lane_width; ++lane) {
          const NodeTables::Link link =
              links[team.task * tile.n_nodes + tile.node(team.vertex + lane)];
          set_lane(factor, lane, link.factor);
          columns[lane] = tile.vertex(team.vertex + lane) * n_sources + link.source;
        }
        const NodeTables::Place place = places[team.task];
        team.for_each(0, place.rank, [&](const int k) {
          const auto entry = [&](const int lane) {
            return src(place.first_row + k, columns[lane]);
          };
          team.lanes(dst).set(place.first_column + k, factor * make_simd(entry));
        });
      });
}

void scatter(const ConstVector src, const SiteArrays &arrays, const Components &outputs,
             const NodeTile &tile)
{
  for_each_pack(
      "Landau::NodeTables::scatter", tile.columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const int n_lanes = tile.columns.n_vertices - team.vertex;
        const auto starts = make_tensor<lane_width>([&](const int lane) {
          const int column = team.vertex + lane;
          return arrays.output(tile.vertex(column), tile.first_site(column)) + outputs.first;
        });
        team.for_each(0, outputs.n_sites, [&](const int site) {
          for (int c = 0; c < outputs.count; ++c) {
            const Pack sums = team.lanes(src)[site * outputs.count + c];
            LANDAU_UNROLL
            for (int lane = 0; lane < lane_width; ++lane)
              if (lane < n_lanes)
                starts[lane][site * SiteArrays::n_outputs + c] += get_lane(sums, lane);
          }
        });
      });
}
} // namespace

struct NodeTables::Bundle
{
  /// Only large products fill a GPU, and those of a CPU should stay in its cache.
  static constexpr int max_kinds = on_gpu ? 128 : 16, max_products = on_gpu ? 1 << 20 : 1 << 16;
  static constexpr double max_products_per_pair = on_gpu ? 4 : 1.3;

  bool admits(const LikePairs &kind) const
  {
    const int n = static_cast<int>(kinds.size()), n_nodes = targets.size() + sources.size();
    if (kind.targets.size() != kinds[0]->targets.size() ||
        kind.sources.size() != kinds[0]->sources.size() || n == max_kinds ||
        (n + 1) * sources.size() > max_products)
      return false;
    // Each node is multiplied by one factor of each kind.
    double spare = 2 * max_products_per_pair * kind.pairs.size() - n_nodes;
    for (const NodePair &pair : kind.pairs) {
      if (spare < 0)
        break;
      spare -= (n + 1) *
               (!targets.numbers.contains(pair.target) + !sources.numbers.contains(pair.source));
    }
    return spare >= 0;
  }

  void add(const LikePairs &kind)
  {
    kinds.push_back(&kind);
    for (const NodePair &pair : kind.pairs) {
      targets.add(pair.target);
      sources.add(pair.source);
    }
  }

  std::vector<const LikePairs *> kinds;
  NodeList targets, sources;
};

std::vector<NodeTables> NodeTables::tabulate(const Interaction &interaction,
                                             const std::span<const LikePairs> kinds,
                                             const double tolerance)
{
  std::vector<Bundle> bundles;
  for (const LikePairs &kind : kinds) {
    const auto found =
        std::ranges::find_if(bundles, [&](const Bundle &b) { return b.admits(kind); });
    (found == bundles.end() ? bundles.emplace_back() : *found).add(kind);
  }
  std::vector<NodeTables> tables;
  for (const Bundle &bundle : bundles)
    tables.push_back({interaction, bundle, tolerance});
  return tables;
}

NodeTables::NodeTables(const Interaction &interaction, const Bundle &bundle, const double tolerance)
    : targets(to_device("Landau::NodeTables::targets", bundle.targets.first_sites)),
      sources(to_device("Landau::NodeTables::sources", bundle.sources.first_sites))
{
  const std::vector<const LikePairs *> &kinds = bundle.kinds;
  std::vector<Link> host_links(kinds.size() * targets.size());
  PerPart<std::vector<Factors>> factors;
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    for (const auto &[target, source, factor] : kinds[k]->pairs)
      host_links[k * targets.size() + bundle.targets.numbers.at(target)] = {
          bundle.sources.numbers.at(source), factor};
    PerPart<HostMatrix> tables = whole_tables(interaction, *kinds[k]);
    for (const int part : {diffusion_part, drag_part})
      factors[part].emplace_back(std::move(tables[part]), tolerance);
  }
  links = to_device("Landau::NodeTables::links", host_links);

  const auto add_block = [&](const Components &inputs, const Components &outputs,
                             const std::vector<Factors> &tables) {
    const Stack all(tables, inputs.n_sites * inputs.count);
    blocks.push_back({inputs,
                      outputs,
                      {"Landau::NodeTables::left", all.left},
                      {"Landau::NodeTables::right", all.right},
                      to_device("Landau::NodeTables::places", all.places)});
  };
  const int dim = interaction.dim, n_targets = static_cast<int>(kinds[0]->targets.size()),
            n_sources = static_cast<int>(kinds[0]->sources.size());
  add_block({n_sources, 0, 1}, {n_targets, 0, n_symmetric(dim)}, factors[diffusion_part]);
  add_block({n_sources, 1, dim}, {n_targets, SiteArrays::first_drag, dim}, factors[drag_part]);
}

void NodeTables::add_sums(const SiteArrays &arrays, Gemm &gemm, Workspace<double> &work) const
{
  const std::vector<NodeTile> source_tiles = cut(sources, arrays.n_vertices),
                              target_tiles = cut(targets, arrays.n_vertices);
  const int all_stride = Columns::for_vertices(sources.extent_int(0) * arrays.n_vertices).stride,
            stride = Columns::for_vertices(
                         std::max(source_tiles[0].columns.count, target_tiles[0].columns.count))
                         .stride;
  for (const auto &[inputs, outputs, left, right, places] : blocks) {
    // The inputs of all source nodes, and below them their products with right.
    const int n_rows = right.n_columns + right.n_rows;
    const Vector reduced = {work.reserve(std::size_t{1} * n_rows * all_stride +
                                         std::size_t{1} * (left.n_columns + left.n_rows) * stride),
                            all_stride};
    const Vector collected = {reduced.from(n_rows).data, stride},
                 y = collected.from(left.n_columns);
    for (const NodeTile &tile : source_tiles) {
      const Vector x = {&reduced(0, tile.first), all_stride};
      gather(x, arrays, inputs, tile);
      gemm.multiply(x.from(right.n_columns), right, x, tile.columns);
    }
    for (const NodeTile &tile : target_tiles) {
      collect(collected, reduced, sources.extent_int(0), links.data(), places, tile);
      gemm.multiply(y, left, collected, tile.columns);
      scatter(y, arrays, outputs, tile);
    }
  }
}
} // namespace Landau
