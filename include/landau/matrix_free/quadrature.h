#pragma once

#include <span>
#include <vector>

namespace Landau
{
/// A quadrature rule on [0, 1].
struct Quadrature1D
{
  std::vector<double> points;
  std::vector<double> weights;
};

Quadrature1D gauss_rule(int n_points);

/// The nodes of Q_p on [0, 1], for @p n_points = p + 1.
std::vector<double> gauss_lobatto_points(int n_points);

/// Value at @p x of the polynomial that is 1 at node @p i and 0 at the other @p nodes.
inline double lagrange_value(const std::span<const double> nodes, const int i, const double x)
{
  double numerator = 1, denominator = 1;
  for (int j = 0; j < std::ssize(nodes); ++j)
    if (j != i) {
      numerator *= x - nodes[j];
      denominator *= nodes[i] - nodes[j];
    }
  return numerator / denominator;
}

double lagrange_derivative(std::span<const double> nodes, int i, double x);
} // namespace Landau
