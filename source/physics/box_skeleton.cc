#include <landau/matrix_free/quadrature.h>
#include <landau/physics/box_skeleton.h>

#include <random>

namespace Landau
{
namespace
{
/// The value at each of @p points of a random component of U from a random place outside [−3, 3]³,
/// as (point, place). Most places are near, where U varies most.
HostMatrix sample_far_field(const Interaction &interaction, const std::vector<Velocity> &points)
{
  const int n_places = static_cast<int>(points.size());
  std::mt19937 random(0);
  // Unlike the standard distributions, this gives the same numbers with every library.
  const auto uniform = [&] { return random() * 0x1p-31 - 1; };
  HostMatrix values(n_places, n_places);
  for (int k = 0; k < n_places; ++k) {
    Velocity place = {{uniform(), uniform(), uniform()}};
    place[k % 3] = k / 3 % 2 == 0 ? 1 : -1;
    const double distance = 3 / (1 - std::pow(std::abs(uniform()), 6) * 0.99);
    const auto mix = make_tensor<6>(
        [&](int) { return uniform() * std::pow(distance, -interaction.homogeneity()); });
    for (int i = 0; i < n_places; ++i) {
      const PairTensors<double> u = interaction({distance * place, 0, 0}, {points[i], 0, 0});
      values(i, k) = sum_of<6>([&](const int c) { return mix[c] * u.diffusion[c]; });
    }
  }
  return values;
}
} // namespace

BoxSkeleton::BoxSkeleton(const Interaction &interaction, const double tolerance)
    : tolerance(tolerance), dim(interaction.dim)
{
  // The error of the interpolation falls by 3 + √8 with each node.
  const int n = static_cast<int>(std::ceil(1.5 - std::log(tolerance) / std::log(5.83)));
  for (int i = 0; i < n; ++i)
    nodes.push_back(-std::cos(Constants::pi * (i + 0.5) / n));
  for (int k = 0; k < power(n, dim); ++k) {
    const double x[] = {nodes[k % n], nodes[k / n % n], nodes[k / (n * n)]};
    points.push_back(to_velocity(dim, x));
  }
  if (dim == 2)
    return;

  // A lone source in a corner of its box is up to four times further off than the first pivot left
  // out.
  ColumnSkeleton skeleton =
      find_column_skeleton(sample_far_field(interaction, points), tolerance / 5);
  const std::vector<Velocity> all = std::exchange(points, {});
  for (const int k : skeleton.columns)
    points.push_back(all[k]);
  from_nodes = std::move(skeleton.interpolation);
}

HostMatrix BoxSkeleton::coefficients(const std::span<const Velocity> positions) const
{
  const int n = static_cast<int>(nodes.size());
  HostMatrix on_nodes(power(n, dim), static_cast<int>(positions.size()));
  std::vector<double> factors(3 * n, 1);
  for (int q = 0; q < on_nodes.n_columns(); ++q) {
    for (int k = 0; k < dim * n; ++k)
      factors[k] = lagrange_value(nodes, k % n, positions[q][axis_of(dim, k / n)]);
    for (int k = 0; k < on_nodes.n_rows(); ++k)
      on_nodes(k, q) = factors[k % n] * factors[n + k / n % n] * factors[2 * n + k / (n * n)];
  }
  return from_nodes ? *from_nodes * on_nodes : on_nodes;
}
} // namespace Landau
