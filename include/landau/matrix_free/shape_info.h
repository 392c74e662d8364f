#pragma once

#include <landau/matrix_free/quadrature.h>
#include <landau/matrix_free/tensor_product.h>

#include <cmath>

namespace Landau
{
/// The 1D matrices of a cell with @p n Gauss-Lobatto nodes and @p n_q ≥ n symmetric points.
/// Gradients are taken after the change to the points, where they need one contraction for each
/// direction.
template <class Number, int n, int n_q>
struct ShapeInfo
{
  explicit ShapeInfo(const std::vector<double> &points,
                     const std::vector<double> &nodes = gauss_lobatto_points(n))
      : to_points([&](int q, int i) { return lagrange_value(nodes, i, points[q]); }),
        from_points([&](int i, int q) { return lagrange_value(nodes, i, points[q]); }),
        derivative([&](int q, int i) { return lagrange_derivative(points, i, points[q]); }),
        weak_derivative([&](int i, int q) { return lagrange_derivative(points, i, points[q]); })
  {
    for (int i = 0; i < n; ++i) {
      is_collocated = is_collocated && std::abs(points[i] - nodes[i]) < 1e-15;
      derivative_at_0[i] = lagrange_derivative(nodes, i, 0);
      for (int j = 0; j < n; ++j)
        to_lower_half[i][j] = lagrange_value(nodes, j, nodes[i] / 2);
    }
  }

  EvenOddMatrix<Number, n_q, n, 1> to_points;
  EvenOddMatrix<Number, n, n_q, 1> from_points;
  EvenOddMatrix<Number, n_q, n_q, -1> derivative;
  EvenOddMatrix<Number, n_q, n_q, -1> weak_derivative;
  Number derivative_at_0[n];
  /// From the nodes of [0, 1] to those of [0, ½].
  Number to_lower_half[n][n];
  /// Whether the points are the nodes.
  bool is_collocated = n == n_q;
};
} // namespace Landau
