#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/simulation/grid_transfer.h>
#include <landau/simulation/settings.h>
#include <landau/simulation/survey.h>

#include <array>

namespace Landau
{
namespace
{
using Indices = DeviceView<const int *>;

/// Vertices moved at once; their copies are the only work space.
constexpr int transfer_slab_size = 2048;

GridTransfer::Interpolation make_interpolation(const MeshTables &mesh, const double ratio)
{
  const std::vector<double> nodes = gauss_lobatto_points(mesh.degree + 1);
  const std::vector<double> x = mesh.node_coordinates();
  const int n = mesh.degree + 1;
  std::vector<int> starts = {0}, columns;
  std::vector<double> weights;
  for (int row = 0; row < mesh.n_dofs; ++row) {
    for (int cell = 0; cell < mesh.n_cells(); ++cell) {
      std::array<double, 2> local{};
      for (int d = 0; d < 2; ++d)
        local[d] = (ratio * x[2 * row + d] - mesh.cell_origins[2 * cell + d]) /
                   mesh.cell_sizes[2 * cell + d];
      if (std::max(std::abs(local[0] - 0.5), std::abs(local[1] - 0.5)) > 0.5 + 1e-12)
        continue;
      for (int i = 0; i < n * n; ++i) {
        const double value = ratio * ratio * ratio * lagrange_value(nodes, i % n, local[0]) *
                             lagrange_value(nodes, i / n, local[1]);
        mesh.for_each_unknown(mesh.cell_dofs[cell * n * n + i], [&](const int dof, const double w) {
          columns.push_back(dof);
          weights.push_back(value * w);
        });
      }
      break;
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

/// Sets the species in @p copy whose unknowns start at @p first from its values in @p batch.
void interpolate(const Batch &copy, const Batch &batch, const Indices &vertices, const int first,
                 const GridTransfer::Interpolation &matrix)
{
  const int n = matrix.starts.extent_int(0) - 1;
  for_each_index(
      "Landau::GridTransfer::interpolate", copy.n_vertices() * n, KOKKOS_LAMBDA(const int index) {
        const int k = index / n, row = index % n;
        double sum = 0;
        for (int j = matrix.starts(row); j < matrix.starts(row + 1); ++j)
          sum += matrix.weights(j) * batch.f(vertices(k), first + matrix.columns(j));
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
    matrix = make_interpolation(mesh, level_ratio(shift));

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

    std::vector<BiMaxwellian> states;
    for (const Moments &moments : batch_operator.compute_moments(copy))
      states.push_back(
          moments.bi_maxwellian(plasma.species[states.size() % plasma.species.size()].mass));

    for (const int first : first_unknowns)
      interpolate(copy, batch, indices, first, matrix);
    shift_levels(copy, batch, indices, grid, shift);
    batch_operator.match_moments(copy, states);
    for (const int first : first_unknowns)
      scatter(batch, copy, indices, first, mesh.n_dofs);
  });
}
} // namespace Landau
