#include <landau/base/error.h>
#include <landau/physics/relativistic_interaction.h>

#include <complex>

namespace Landau
{
RelativisticInteraction::RelativisticInteraction(const GridQuadrature &target,
                                                 const GridQuadrature &source, const double ratio,
                                                 const double relativity, const double smoothing)
    : dim(target.mesh.dim), relativity(relativity), smoothing(smoothing),
      targets(list_points(target, 1)), sources(list_points(source, ratio))
{
}

std::vector<RelativisticInteraction::Point>
RelativisticInteraction::list_points(const GridQuadrature &grid, const double ratio) const
{
  std::vector<Point> points;
  for (const Velocity &own : grid.velocities(relativity * ratio * ratio)) {
    const Velocity v = ratio * own;
    const double gamma = 1 / std::sqrt(1 - relativity * v.norm_square());
    require(std::isfinite(gamma), "A grid's cells are too wide to keep velocities below that of "
                                  "light. Refine it, or lower its radius.");
    points.push_back({gamma * v, gamma, ratio * grid.points[points.size()].cell_width});
  }
  return points;
}

double RelativisticInteraction::excess(const Point &a, const Point &b) const
{
  const Velocity difference = a.u - b.u;
  const double climb = difference * (a.u + b.u) / (a.gamma + b.gamma);
  return (difference.norm_square() - relativity * climb * climb) / 2;
}

Tensor<3, Velocity> RelativisticInteraction::kernel(const Point &a, const Point &b) const
{
  const double m = excess(a, b), r = 1 + relativity * m, square = m * (1 + r);
  const double width = std::min(a.cell_width, b.cell_width);
  if (!(square > 1e-20 * width * width))
    return {};
  const double w = std::sqrt(square);
  const double factor =
      r * r / (a.gamma * b.gamma * square * w) *
      (smoothing > 0 ? PointInteraction<3, CoulombKernel>::cutoff(w / (smoothing * width)) : 1);
  const Velocity d = a.u - b.u;
  return make_tensor<3>([&](const int i) {
    return make_tensor<3>([&](const int j) {
      return factor * ((i == j ? square : 0) - d[i] * d[j] +
                       relativity * m * (a.u[i] * b.u[j] + b.u[i] * a.u[j]));
    });
  });
}

// The integrand is smooth and periodic, so the midpoint rule converges exponentially once it
// resolves the least distance of the rings, or δ.
PairTensors<double> RelativisticInteraction::between_rings(const Point &a, const Point &b) const
{
  const double width = std::min(a.cell_width, b.cell_width);
  const double gap = std::sqrt(2 * std::max(excess(a, b), 0.));
  if (smoothing == 0 && gap < 1e-10 * width)
    return {};
  const int n = 4 + static_cast<int>(std::min(1e3, 4 * std::sqrt(std::abs(a.u[0] * b.u[0])) /
                                                       std::max(smoothing * width, gap / 2)));
  const std::complex<double> half_turn = std::polar(1., Constants::pi / (2 * n)),
                             turn = half_turn * half_turn;
  std::complex<double> direction = half_turn;
  RingTensors sum;
  for (int k = 0; k < n; ++k, direction *= turn) {
    const Velocity radial = {{direction.real(), direction.imag(), 0}};
    const Tensor<3, Velocity> u =
        kernel(a, {b.u[0] * radial + Velocity{{0, 0, b.u[2]}}, b.gamma, b.cell_width});
    sum = {sum.rr + u[0][0], sum.rz + u[0][2], sum.zz + u[2][2], sum.drag_rr + u[0] * radial,
           sum.drag_zr + u[2] * radial};
  }
  return {{sum.rr / n, sum.rz / n, sum.zz / n},
          {sum.drag_rr / n, sum.rz / n, sum.drag_zr / n, sum.zz / n}};
}

PairTensors<double> RelativisticInteraction::operator()(const int target_point,
                                                        const int source_point) const
{
  if (dim == 2)
    return between_rings(targets[target_point], sources[source_point]);
  const Tensor<3, Velocity> u = kernel(targets[target_point], sources[source_point]);
  PairTensors<double> tensors = {};
  for (int k = 0; k < 9; ++k)
    tensors.drag[k] = tensors.diffusion[symmetric_index(3, k / 3, k % 3)] = u[k / 3][k % 3];
  return tensors;
}
} // namespace Landau
