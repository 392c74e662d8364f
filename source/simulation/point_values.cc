#include <landau/matrix_free/quadrature.h>
#include <landau/simulation/point_values.h>

#include <algorithm>

namespace Landau
{
PointValues::PointValues(const MeshTables &mesh)
    : mesh(mesh), nodes(gauss_lobatto_points(mesh.degree + 1))
{
}

const std::vector<PointValues::Weight> &PointValues::weights_at(const Velocity &v)
{
  const int dim = mesh.dim, n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
  const std::array x =
      dim == 2 ? std::array{std::hypot(v[0], v[1]), v[2], 0.} : std::array{v[0], v[1], v[2]};
  weights.clear();
  for (int k = 0; k < mesh.n_cells(); ++k) {
    const int cell = (last_cell + k) % mesh.n_cells();
    std::array<double, 3> local = {};
    for (int d = 0; d < dim; ++d)
      local[d] = (x[d] - mesh.cell_origins[dim * cell + d]) / mesh.cell_sizes[dim * cell + d];
    if (std::ranges::any_of(local, [](const double t) { return std::abs(t - 0.5) > 0.5 + 1e-12; }))
      continue;

    factors.assign(3 * n, 1);
    for (int i = 0; i < dim * n; ++i)
      factors[i] = lagrange_value(nodes, i % n, local[i / n]);
    for (int i = 0; i < n_local; ++i)
      if (const double value =
              factors[i % n] * factors[n + i / n % n] * factors[2 * n + i / (n * n)];
          std::abs(value) > 1e-15)
        mesh.for_each_unknown(
            mesh.cell_dofs[cell * n_local + i],
            [&](const int dof, const double w) { weights.push_back({dof, w * value}); });
    last_cell = cell;
    break;
  }
  return weights;
}

double PointValues::operator()(const std::span<const double> f, const Velocity &v)
{
  double sum = 0;
  for (const auto &[unknown, weight] : weights_at(v))
    sum += weight * f[unknown];
  return sum;
}
} // namespace Landau
