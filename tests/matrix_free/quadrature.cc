#include <landau/matrix_free/quadrature.h>

#include <gtest/gtest.h>

#include <cmath>

namespace Landau::Testing
{
namespace
{
TEST(GaussRule, IntegratesPolynomialsOfDegreeBelowTwiceItsSize)
{
  for (int n = 1; n <= 10; ++n) {
    const Quadrature1D rule = gauss_rule(n);
    for (int k = 0; k < 2 * n; ++k) {
      double sum = 0;
      for (int q = 0; q < n; ++q)
        sum += rule.weights[q] * std::pow(rule.points[q], k);
      EXPECT_NEAR(sum, 1. / (k + 1), 1e-15);
    }
  }
}

TEST(LagrangeBasis, ReproducesItsHighestMonomial)
{
  EXPECT_NEAR(gauss_lobatto_points(4)[1], (1 - 1 / std::sqrt(5)) / 2, 2e-16);
  const double x = 0.37;
  for (int degree = 1; degree <= 8; ++degree) {
    const std::vector<double> nodes = gauss_lobatto_points(degree + 1);
    double value = 0, derivative = 0;
    for (int i = 0; i <= degree; ++i) {
      value += std::pow(nodes[i], degree) * lagrange_value(nodes, i, x);
      derivative += std::pow(nodes[i], degree) * lagrange_derivative(nodes, i, x);
    }
    EXPECT_NEAR(value, std::pow(x, degree), 1e-15);
    EXPECT_NEAR(derivative, degree * std::pow(x, degree - 1), 1e-14);
  }
}
} // namespace
} // namespace Landau::Testing
