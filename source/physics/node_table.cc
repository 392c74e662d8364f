#include <landau/base/pack_team.h>
#include <landau/physics/node_table.h>

namespace Landau
{
namespace
{
/// Sites that one team copies, so that a GPU has teams enough.
constexpr int sites_per_task = on_gpu ? 8 : 128;

int n_tasks(const NodeTable::Components &components)
{
  return round_up(components.n_sites, sites_per_task) / sites_per_task;
}

template <class Function>
LANDAU_INLINE void for_each_site(const PackTeam &team, const int n_sites, const Function &function)
{
  team.for_each(team.task * sites_per_task, std::min((team.task + 1) * sites_per_task, n_sites),
                function);
}

/// The products of one tile: column c belongs to number first + c of all pairs and vertices.
struct Products
{
  /// Idle columns repeat the last.
  LANDAU_INLINE int number(const int column) const
  {
    return first + std::min(column, columns.n_vertices - 1);
  }

  LANDAU_INLINE int vertex(const int column) const { return number(column) / n_pairs; }
  LANDAU_INLINE NodePair pair(const int column) const { return pairs[number(column) % n_pairs]; }

  SiteArrays arrays;
  const NodePair *pairs;
  int n_pairs, first;
  Columns columns;
};

void gather(const Vector dst, const NodeTable::Components &inputs, const Products &products)
{
  for_each_pack(
      "Landau::NodeTable::gather", products.columns, n_tasks(inputs),
      KOKKOS_LAMBDA(const PackTeam &team) {
        const Pack factor =
            make_simd([&](const int lane) { return products.pair(team.vertex + lane).factor; });
        const auto starts = make_tensor<lane_width>([&](const int lane) {
          const int column = team.vertex + lane;
          return products.arrays.input(products.vertex(column), products.pair(column).source) +
                 inputs.first;
        });
        for_each_site(team, inputs.n_sites, [&](const int site) {
          for (int c = 0; c < inputs.count; ++c)
            team.lanes(dst).set(site * inputs.count + c,
                                factor * make_simd([&](const int lane) {
                                  return starts[lane][site * SiteArrays::n_inputs + c];
                                }));
        });
      });
}

void scatter(const ConstVector src, const NodeTable::Components &outputs, const Products &products)
{
  for_each_pack(
      "Landau::NodeTable::scatter", products.columns, n_tasks(outputs),
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int n_lanes = products.columns.n_vertices - team.vertex;
        const auto starts = make_tensor<lane_width>([&](const int lane) {
          const int column = team.vertex + lane;
          return products.arrays.output(products.vertex(column), products.pair(column).target) +
                 outputs.first;
        });
        for_each_site(team, outputs.n_sites, [&](const int site) {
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

FactoredMatrix factorize(const HostMatrix &matrix, const double tolerance)
{
  return {"Landau::NodeTable::matrix", matrix,
          interpolate_columns(matrix, tolerance, FactoredMatrix::useful_rank(matrix))};
}
} // namespace

NodeTable::NodeTable(const Interaction &interaction, const std::span<const GridPoint> targets,
                     const std::span<const GridPoint> sources, const double tolerance)
{
  const int dim = interaction.dim, n_entries = n_symmetric(dim),
            n_targets = static_cast<int>(targets.size()),
            n_sources = static_cast<int>(sources.size());
  HostMatrix diffusion(n_entries * n_targets, n_sources), drag(dim * n_targets, dim * n_sources);
  for (int p = 0; p < n_targets; ++p)
    for (int q = 0; q < n_sources; ++q) {
      const PairTensors<double> u = interaction(targets[p], sources[q]);
      for (int c = 0; c < n_entries; ++c)
        diffusion(n_entries * p + c, q) = u.diffusion[c];
      for (int i = 0; i < dim; ++i)
        for (int j = 0; j < dim; ++j)
          drag(dim * p + i, dim * q + j) = u.drag[dim * i + j];
    }
  blocks = {
      {{n_sources, 0, 1}, {n_targets, 0, n_entries}, factorize(diffusion, tolerance)},
      {{n_sources, 1, dim}, {n_targets, SiteArrays::first_drag, dim}, factorize(drag, tolerance)}};
}

void NodeTable::add_sums(const SiteArrays &arrays, const NodePair *pairs, const int n_pairs,
                         Gemm &gemm, Workspace<double> &work) const
{
  // The results of so many products stay in a CPU's cache.
  const int tile_size = on_gpu ? 1 << 14 : 32 * concurrency(),
            n_products = n_pairs * arrays.n_vertices;
  for (int first = 0; first < n_products; first += tile_size)
    for (const auto &[inputs, outputs, matrix] : blocks) {
      const Products products = {arrays, pairs, n_pairs, first,
                                 Columns::for_vertices(std::min(tile_size, n_products - first))};
      const int n_inputs = inputs.n_sites * inputs.count;
      const Vector x = work.rows(2 * n_inputs + matrix.left.n_rows, products.columns),
                   reduced = x.from(n_inputs), y = reduced.from(n_inputs);
      gather(x, inputs, products);
      if (matrix.is_low_rank())
        gemm.multiply(reduced, matrix.right, x, products.columns);
      gemm.multiply(y, matrix.left, matrix.is_low_rank() ? reduced : x, products.columns);
      scatter(y, outputs, products);
    }
}
} // namespace Landau
