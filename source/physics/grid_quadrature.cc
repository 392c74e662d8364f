#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/physics/grid_quadrature.h>

#include <array>
#include <cmath>
#include <map>

namespace Landau
{
namespace
{
/// The image of each cell when coordinate @p d changes sign, or nothing unless each has another
/// cell as its image.
std::vector<int> find_mirror_cells(const MeshTables &mesh, const int d)
{
  using Box = std::array<double, 6>;
  const auto box = [&](const int cell, const double sign) {
    Box centre_and_size = {};
    for (int e = 0; e < mesh.dim; ++e) {
      const double size = centre_and_size[3 + e] = mesh.cell_sizes[mesh.dim * cell + e];
      centre_and_size[e] =
          (e == d ? sign : 1) * (mesh.cell_origins[mesh.dim * cell + e] + size / 2);
    }
    return centre_and_size;
  };
  std::map<Box, int> cells;
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    cells[box(cell, 1)] = cell;
  std::vector<int> images;
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const auto image = cells.find(box(cell, -1));
    if (image == cells.end() || image->second == cell)
      return {};
    images.push_back(image->second);
  }
  return images;
}

GridQuadrature::Mirror find_mirror(const MeshTables &mesh, const int d)
{
  const std::vector<int> images = find_mirror_cells(mesh, d);
  if (images.empty())
    return {};
  const int n = mesh.degree + 1, n_local = mesh.dofs_per_cell(), stride = power(n, d);
  GridQuadrature::Mirror mirror = {{}, std::vector<int>(mesh.n_dofs, -1)};
  for (int k = 0; k < mesh.n_points(); ++k) {
    const int i = k % n_local;
    mirror.points.push_back(images[k / n_local] * n_local + i +
                            (n - 1 - 2 * (i / stride % n)) * stride);
    const int dof = mesh.cell_dofs[k], image = mesh.cell_dofs[mirror.points.back()];
    if ((dof < 0) != (image < 0))
      return {};
    if (dof >= 0)
      mirror.dofs[dof] = image;
  }
  return mirror;
}
} // namespace

GridQuadrature::GridQuadrature(const MeshTables &mesh)
    : mesh(mesh), low(to_velocity(mesh.dim, mesh.cell_origins.data())), high(low),
      min_cell_size(std::ranges::min(mesh.cell_sizes))
{
  const int dim = mesh.dim, n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
  const Quadrature1D rule = gauss_rule(n);
  const std::vector<double> nodes = gauss_lobatto_points(n);
  for (const double x : rule.points)
    for (int i = 0; i < n; ++i) {
      shape_values.push_back(lagrange_value(nodes, i, x));
      shape_slopes.push_back(lagrange_derivative(nodes, i, x));
    }

  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const double *origin = &mesh.cell_origins[dim * cell], *size = &mesh.cell_sizes[dim * cell];
    double volume = 1;
    for (int d = 0; d < dim; ++d) {
      const int axis = axis_of(dim, d);
      low[axis] = std::min(low[axis], origin[d]);
      high[axis] = std::max(high[axis], origin[d] + size[d]);
      extent = std::max({extent, -low[axis], high[axis]});
      volume *= size[d];
    }
    const double width = dim == 2 ? std::sqrt(volume) : std::cbrt(volume);
    for (int q = 0; q < n_local; ++q) {
      double x[3] = {}, weight = volume;
      for (int d = 0; d < dim; ++d) {
        x[d] = origin[d] + size[d] * rule.points[q / power(n, d) % n];
        weight *= rule.weights[q / power(n, d) % n];
      }
      points.push_back({to_velocity(dim, x), volume_factor(dim, x[0]) * weight, width});
    }
  }
  for (int d = 0; d < dim; ++d)
    mirrors.push_back(find_mirror(mesh, d));
}

std::vector<Velocity> GridQuadrature::velocities(const double relativity) const
{
  std::vector<Velocity> result(points.size());
  if (relativity == 0) {
    std::ranges::transform(points, result.begin(), &GridPoint::v);
    return result;
  }
  const int dim = mesh.dim, n_local = mesh.dofs_per_cell();
  const std::vector<double> x = mesh.node_coordinates();
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const CellBasis basis = basis_of(cell);
    for (int j = 0; j < std::ssize(basis.dofs); ++j) {
      const double energy =
          Monomials::at(dim, to_velocity(dim, &x[dim * basis.dofs[j]]), relativity).energy();
      for (int k = 0; k < dim * n_local; ++k)
        result[cell * n_local + k / dim][axis_of(dim, k % dim)] += basis.gradients(k, j) * energy;
    }
  }
  return result;
}

CellBasis GridQuadrature::basis_of(const int cell) const
{
  const int dim = mesh.dim, n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
  const int *entries = &mesh.cell_dofs[cell * n_local];
  std::vector<int> dofs;
  for (int i = 0; i < n_local; ++i)
    mesh.for_each_unknown(entries[i], [&](const int dof, double) { dofs.push_back(dof); });
  std::ranges::sort(dofs);
  dofs.erase(std::unique(dofs.begin(), dofs.end()), dofs.end());

  const int m = static_cast<int>(dofs.size());
  HostMatrix to_nodes(n_local, m), values(n_local, n_local), gradients(dim * n_local, n_local);
  std::vector<std::array<int, 3>> digits(n_local);
  for (int i = 0; i < n_local; ++i) {
    digits[i] = {i % n, i / n % n, i / (n * n)};
    mesh.for_each_unknown(entries[i], [&](const int dof, const double weight) {
      to_nodes(i, static_cast<int>(std::ranges::lower_bound(dofs, dof) - dofs.begin())) += weight;
    });
  }
  for (int q = 0; q < n_local; ++q)
    for (int i = 0; i < n_local; ++i) {
      double value[3] = {1, 1, 1};
      for (int d = 0; d < dim; ++d)
        value[d] = shape_values[digits[q][d] * n + digits[i][d]];
      values(q, i) = value[0] * value[1] * value[2];
      for (int d = 0; d < dim; ++d)
        gradients(dim * q + d, i) = shape_slopes[digits[q][d] * n + digits[i][d]] /
                                    mesh.cell_sizes[dim * cell + d] * value[(d + 1) % 3] *
                                    value[(d + 2) % 3];
    }
  return {std::move(dofs), values * to_nodes, gradients * to_nodes};
}
} // namespace Landau
