#include <landau/matrix_free/quadrature.h>
#include <landau/simulation/point_values.h>

#include <algorithm>

namespace Landau
{
namespace
{
/// Π (x − node) over all @p nodes but one.
double product_without(const std::vector<double> &nodes, const double omitted, const double x)
{
  double product = 1;
  for (const double node : nodes)
    product *= node == omitted ? 1 : x - node;
  return product;
}
} // namespace

PointValues::PointValues(const MeshTables &mesh)
    : mesh(mesh), nodes(gauss_lobatto_points(mesh.degree + 1)), factors(3 * nodes.size(), 1)
{
  for (const double node : nodes)
    scales.push_back(1 / product_without(nodes, node, node));
}

bool PointValues::find_cell(const std::array<double, 3> &x)
{
  const int dim = mesh.dim, n_cells = mesh.n_cells();
  for (int k = 0; k < n_cells; ++k, cell = cell + 1 < n_cells ? cell + 1 : 0) {
    double excess = 0;
    for (int d = 0; d < dim; ++d) {
      const double size = mesh.cell_sizes[dim * cell + d],
                   centre = mesh.cell_origins[dim * cell + d] + size / 2;
      excess = std::max(std::abs(x[d] - centre) - (0.5 + 1e-12) * size, excess);
    }
    if (excess == 0)
      return true;
  }
  return false;
}

const std::vector<PointValues::Weight> &PointValues::weights_at(const Velocity &v)
{
  const int dim = mesh.dim, n = mesh.degree + 1;
  const std::array x = dim == 2 ? std::array{std::sqrt(v[0] * v[0] + v[1] * v[1]), v[2], 0.}
                                : std::array{v[0], v[1], v[2]};
  weights.clear();
  if (!find_cell(x))
    return weights;

  for (int d = 0; d < dim; ++d) {
    const double local =
        (x[d] - mesh.cell_origins[dim * cell + d]) / mesh.cell_sizes[dim * cell + d];
    for (int i = 0; i < n; ++i)
      factors[d * n + i] = scales[i] * product_without(nodes, nodes[i], local);
  }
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
