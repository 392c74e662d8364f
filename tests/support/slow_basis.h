#pragma once

#include <landau/base/kokkos.h>
#include <landau/matrix_free/mesh_tables.h>
#include <landau/matrix_free/quadrature.h>

#include <array>
#include <span>

namespace Landau::Testing
{
using Triple = std::array<double, 3>;

/// A Gauss point with each basis function's value and gradient there, without sum factorization.
struct SlowPoint
{
  struct Shape
  {
    int dof = 0;
    double value = 0;
    Triple gradient = {};
  };

  Shape interpolate(const std::span<const double> f) const
  {
    Shape sum;
    for (const Shape &shape : shapes) {
      sum.value += f[shape.dof] * shape.value;
      for (int d = 0; d < 3; ++d)
        sum.gradient[d] += f[shape.dof] * shape.gradient[d];
    }
    return sum;
  }

  /// dst_i += weight × (φ_i value + ∇φ_i · flux).
  void test(const std::span<double> dst, const double value, const Triple &flux) const
  {
    for (const Shape &s : shapes)
      dst[s.dof] += weight * (s.value * value + s.gradient[0] * flux[0] + s.gradient[1] * flux[1] +
                              s.gradient[2] * flux[2]);
  }

  Triple x = {};
  double weight = 1;
  std::vector<Shape> shapes;
};

/// @p n_q is the number of points in each direction; by default as many as nodes.
inline std::vector<SlowPoint> slow_points(const MeshTables &mesh, int n_q = 0)
{
  const int n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
  n_q = n_q > 0 ? n_q : n;
  const Quadrature1D rule = gauss_rule(n_q);
  const std::vector<double> nodes = gauss_lobatto_points(n);
  const int n_cell_points = power(n_q, mesh.dim);
  std::vector<SlowPoint> points(mesh.n_cells() * n_cell_points);
  for (int index = 0; index < std::ssize(points); ++index) {
    const int cell = index / n_cell_points, q = index % n_cell_points;
    const double *size = &mesh.cell_sizes[cell * mesh.dim];
    SlowPoint &point = points[index];
    Triple unit = {};
    for (int d = 0; d < mesh.dim; ++d) {
      unit[d] = rule.points[q / power(n_q, d) % n_q];
      point.x[d] = mesh.cell_origins[cell * mesh.dim + d] + size[d] * unit[d];
      point.weight *= size[d] * rule.weights[q / power(n_q, d) % n_q];
    }
    for (int i = 0; i < n_local; ++i) {
      // The basis function, differentiated in the given direction if that exists.
      const auto product = [&](const int direction) {
        double result = direction < mesh.dim ? 1 : 0;
        for (int d = 0; d < mesh.dim; ++d)
          result *= d == direction
                        ? lagrange_derivative(nodes, i / power(n, d) % n, unit[d]) / size[d]
                        : lagrange_value(nodes, i / power(n, d) % n, unit[d]);
        return result;
      };
      mesh.for_each_unknown(mesh.cell_dofs[cell * n_local + i], [&](const int dof, const double w) {
        point.shapes.push_back(
            {dof, w * product(-1), {w * product(0), w * product(1), w * product(2)}});
      });
    }
  }
  return points;
}
} // namespace Landau::Testing
