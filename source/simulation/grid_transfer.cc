#include <landau/base/error.h>
#include <landau/simulation/grid_transfer.h>
#include <landau/simulation/point_values.h>
#include <landau/simulation/settings.h>
#include <landau/simulation/survey.h>

#include <algorithm>

namespace Landau
{
namespace
{
using Indices = DeviceView<const int *>;

/// Vertices moved at once; their copies are the only work space.
constexpr int transfer_slab_size = 2048;

/// From @p mesh to the nodes of @p target.
GridTransfer::Interpolation make_interpolation(const MeshTables &target, const MeshTables &mesh,
                                               const double ratio)
{
  const std::vector<double> x = target.node_coordinates();
  PointValues basis(mesh);
  std::vector<int> starts = {0}, columns;
  std::vector<double> weights;
  for (std::size_t i = 0; i < x.size(); i += mesh.dim) {
    for (const auto &[unknown, weight] : basis.weights_at(ratio * to_velocity(mesh.dim, &x[i]))) {
      columns.push_back(unknown);
      weights.push_back(ratio * ratio * ratio * weight);
    }
    starts.push_back(static_cast<int>(columns.size()));
  }
  return {to_device("Landau::GridTransfer::starts", starts),
          to_device("Landau::GridTransfer::columns", columns),
          to_device("Landau::GridTransfer::weights", weights)};
}

void gather(const Batch &copy, const Batch &batch, const Indices &vertices)
{
  const int n = batch.f.extent_int(1);
  for_each_index(
      "Landau::GridTransfer::gather", copy.n_vertices() * n, KOKKOS_LAMBDA(const int index) {
        const int k = index / n, i = index % n;
        copy.f(k, i) = batch.f(vertices(k), i);
        if (i == 0 && batch.scale.size() > 0)
          copy.scale(k) = batch.scale(vertices(k));
        if (i < batch.level.extent_int(1))
          copy.level(k, i) = batch.level(vertices(k), i);
      });
}

/// Sets the species in @p copy whose unknowns start at @p first from those in @p batch that start
/// at @p source. Empty @p vertices stand for all.
void interpolate(const Batch &copy, const Batch &batch, const Indices &vertices, const int first,
                 const int source, const GridTransfer::Interpolation &matrix)
{
  const int n = matrix.starts.extent_int(0) - 1;
  for_each_index(
      "Landau::GridTransfer::interpolate", copy.n_vertices() * n, KOKKOS_LAMBDA(const int index) {
        const int k = index / n, row = index % n;
        double sum = 0;
        for (int j = matrix.starts(row); j < matrix.starts(row + 1); ++j)
          sum += matrix.weights(j) *
                 batch.f(vertices.size() > 0 ? vertices(k) : k, source + matrix.columns(j));
        copy.f(k, first + row) = sum;
      });
}

void scatter(const Batch &batch, const Batch &copy, const Indices &vertices, const int first,
             const int n)
{
  for_each_index(
      "Landau::GridTransfer::scatter", copy.n_vertices() * n, KOKKOS_LAMBDA(const int index) {
        const int k = index / n, i = first + index % n;
        batch.f(vertices(k), i) = copy.f(k, i);
      });
}

void shift_levels(const Batch &copy, const Batch &batch, const Indices &vertices, const int grid,
                  const int shift)
{
  for_each_index(
      "Landau::GridTransfer::shift_levels", copy.n_vertices(), KOKKOS_LAMBDA(const int k) {
        copy.level(k, grid) += shift;
        batch.level(vertices(k), grid) += shift;
      });
}
} // namespace

void GridTransfer::move(const Batch &batch, const std::span<const int> vertices, const int grid,
                        const int shift)
{
  const Plasma &plasma = batch_operator.plasma();
  require(batch.level.extent(0) == batch.f.extent(0), "A batch without levels cannot move grids.");
  const MeshTables &mesh = plasma.grids.at(grid).mesh;
  Interpolation &matrix = interpolations[{grid, shift}];
  if (matrix.starts.size() == 0)
    matrix = make_interpolation(mesh, mesh, level_ratio(shift));

  std::vector<int> first_unknowns;
  for (int a = 0; a < plasma.n_species(); ++a)
    if (plasma.species[a].grid == grid)
      first_unknowns.push_back(plasma.first_unknown(a));

  const VertexRange all{0, static_cast<int>(vertices.size())};
  const Batch work_space = make_batch(plasma, std::min(transfer_slab_size, all.size()));
  all.for_each_slab(transfer_slab_size, [&](const VertexRange &slab) {
    const Batch copy = work_space.slice(0, slab.size());
    const auto indices = allocate<int *>("Landau::GridTransfer::vertices", slab.size());
    copy_to_device(indices.data(), &vertices[slab.begin], slab.size());
    gather(copy, batch, indices);

    const std::vector<BiMaxwellian> states = batch_operator.compute_states(copy);
    for (const int first : first_unknowns)
      interpolate(copy, batch, indices, first, first, matrix);
    shift_levels(copy, batch, indices, grid, shift);
    batch_operator.match_moments(copy, states);
    for (const int first : first_unknowns)
      scatter(batch, copy, indices, first, mesh.n_dofs);
  });
}

Batch transfer_to_meshes(BatchOperator &to, BatchOperator &from, const Batch &batch)
{
  const Plasma &old = from.plasma(), &plasma = to.plasma();
  const auto same_unit = [](const VelocityGrid &a, const VelocityGrid &b) {
    return a.unit == b.unit && a.mesh.dim == b.mesh.dim;
  };
  require(std::ranges::equal(old.grids, plasma.grids, same_unit) &&
              std::ranges::equal(old.species, plasma.species, {}, &Species::grid, &Species::grid),
          "To transfer f, two plasmas may differ only in their meshes.");
  std::vector<GridTransfer::Interpolation> matrices;
  for (int g = 0; g < plasma.n_grids(); ++g)
    matrices.push_back(make_interpolation(plasma.grids[g].mesh, old.grids[g].mesh, 1));

  Batch result = batch;
  result.f = allocate<double **>("Landau::Batch::f", batch.n_vertices(), plasma.n_unknowns());
  VertexRange{0, batch.n_vertices()}.for_each_slab(
      transfer_slab_size, [&](const VertexRange &slab) {
        const Batch src = batch.slice(slab.begin, slab.end),
                    dst = result.slice(slab.begin, slab.end);
        const std::vector<BiMaxwellian> states = from.compute_states(src);
        for (int a = 0; a < plasma.n_species(); ++a)
          interpolate(dst, src, {}, plasma.first_unknown(a), old.first_unknown(a),
                      matrices[plasma.species[a].grid]);
        to.match_moments(dst, states);
      });
  return result;
}
} // namespace Landau
