#include <landau/matrix_free/quadrature.h>

#include <cmath>
#include <numbers>

namespace Landau
{
namespace
{
constexpr int n_newton_steps = 8;

/// P_n and its first two derivatives inside (−1, 1).
struct Legendre
{
  Legendre(const int n, const long double x)
  {
    long double previous = 0;
    for (int k = 1; k <= n; ++k) {
      const long double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
      previous = value;
      value = next;
    }
    slope = n * (previous - x * value) / (1 - x * x);
    curvature = (2 * x * slope - n * (n + 1) * value) / (1 - x * x);
  }

  long double value = 1;
  long double slope;
  long double curvature;
};
} // namespace

Quadrature1D gauss_rule(const int n_points)
{
  Quadrature1D rule;
  for (int i = 0; i < n_points; ++i) {
    long double x = -std::cos(std::numbers::pi * (i + 0.75) / (n_points + 0.5));
    for (int step = 0; step < n_newton_steps; ++step) {
      const Legendre p(n_points, x);
      x -= p.value / p.slope;
    }
    const long double slope = Legendre(n_points, x).slope;
    rule.points.push_back(static_cast<double>((1 + x) / 2));
    rule.weights.push_back(static_cast<double>(1 / ((1 - x * x) * slope * slope)));
  }
  return rule;
}

std::vector<double> gauss_lobatto_points(const int n_points)
{
  const int degree = n_points - 1;
  std::vector<double> points = {0};
  for (int i = 1; i < degree; ++i) {
    long double x = -std::cos(std::numbers::pi * i / degree);
    for (int step = 0; step < n_newton_steps; ++step) {
      const Legendre p(degree, x);
      x -= p.slope / p.curvature;
    }
    points.push_back(static_cast<double>((1 + x) / 2));
  }
  points.push_back(1);
  return points;
}

double lagrange_derivative(const std::span<const double> nodes, const int i, const double x)
{
  // The product rule, one factor at a time.
  long double product = 1;
  long double derivative = 0;
  for (int j = 0; j < std::ssize(nodes); ++j)
    if (j != i) {
      const long double slope = 1 / (static_cast<long double>(nodes[i]) - nodes[j]);
      const long double factor = (static_cast<long double>(x) - nodes[j]) * slope;
      derivative = derivative * factor + product * slope;
      product *= factor;
    }
  return static_cast<double>(derivative);
}
} // namespace Landau
