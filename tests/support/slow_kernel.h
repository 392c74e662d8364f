#pragma once

#include <support/slow_basis.h>

#include <landau/physics/collision_kernel.h>

namespace Landau::Testing
{
/// The mean over the azimuth of the Cartesian U(v − v'), for v = (r, 0, z), by Gauss rules on
/// intervals that shrink towards the nearest point of the ring.
inline RingTensors slow_ring_tensors(const double r, const double r_source, const double dz)
{
  static const Quadrature1D rule = gauss_rule(14);
  const double width = std::hypot(r - r_source, dz) / std::sqrt(r * r_source);
  RingTensors mean;
  for (double end = Constants::pi; end > 0;) {
    const double begin = end > width ? end / 2 : 0;
    for (std::size_t k = 0; k < rule.points.size(); ++k) {
      const double angle = begin + (end - begin) * rule.points[k];
      const double c = std::cos(angle), s = std::sin(angle);
      const double x = r - r_source + 2 * r_source * std::pow(std::sin(angle / 2), 2);
      const double y = -r_source * s, square = x * x + y * y + dz * dz;
      const double weight =
          rule.weights[k] * (end - begin) / (Constants::pi * square * std::sqrt(square));
      mean.rr += weight * (y * y + dz * dz);
      mean.rz -= weight * x * dz;
      mean.zz += weight * (x * x + y * y);
      mean.drag_rr += weight * ((y * y + dz * dz) * c - x * y * s);
      mean.drag_zr -= weight * dz * (x * c + y * s);
    }
    end = begin;
  }
  return mean;
}

/// What the value and the gradient of f at @p w add to D and K at @p v, in mesh coordinates.
struct SlowTensors
{
  SlowTensors(const int dim, const Triple &v, const Triple &w)
  {
    const Triple u = {v[0] - w[0], v[1] - w[1], v[2] - w[2]};
    const double length = std::hypot(u[0], u[1], u[2]);
    if (length < 1e-12 * std::hypot(v[0], v[1], v[2]))
      return;
    if (dim == 2) {
      const RingTensors ring = slow_ring_tensors(v[0], w[0], u[1]);
      diffusion = {{{ring.rr, ring.rz}, {ring.rz, ring.zz}}};
      drag = {{{ring.drag_rr, ring.rz}, {ring.drag_zr, ring.zz}}};
      return;
    }
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j)
        drag[i][j] = diffusion[i][j] = ((i == j) - u[i] * u[j] / (length * length)) / length;
  }

  std::array<Triple, 3> diffusion = {}, drag = {};
};
} // namespace Landau::Testing
