#include <landau/matrix_free/quadrature.h>
#include <landau/simulation/point_values.h>

namespace Landau
{
PointValues::PointValues(const MeshTables &mesh)
    : mesh(mesh), nodes(gauss_lobatto_points(mesh.degree + 1)), factors(3 * nodes.size(), 1)
{
}

const std::vector<PointValues::Weight> &PointValues::weights_at(const Velocity &v)
{
  const int dim = mesh.dim, n = mesh.degree + 1;
  const std::array x = dim == 2 ? std::array{std::sqrt(v[0] * v[0] + v[1] * v[1]), v[2], 0.}
                                : std::array{v[0], v[1], v[2]};
  weights.clear();
  const auto local = mesh.find_cell(cell, x);
  if (!local)
    return weights;

  for (int d = 0; d < dim; ++d)
    for (int i = 0; i < n; ++i)
      factors[d * n + i] = lagrange_value(nodes, i, (*local)[d]);
  const int *entry = &mesh.cell_dofs[cell * mesh.dofs_per_cell()];
  for (int k = 0; k < (dim == 3 ? n : 1); ++k)
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < n; ++i, ++entry)
        if (const double value = factors[i] * factors[n + j] * factors[2 * n + k];
            std::abs(value) > 1e-15)
          mesh.for_each_unknown(
              *entry, [&](const int dof, const double w) { weights.push_back({dof, w * value}); });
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
