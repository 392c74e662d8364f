#pragma once

#include <landau/matrix_free/quadrature.h>
#include <landau/physics/collision_kernel.h>

namespace Landau::Testing
{
/// The mean over the azimuth of the Cartesian U(v − v'), for v = (r, 0, z), by Gauss rules on
/// intervals that shrink towards the nearest point of the ring.
inline PairTensors slow_pair_tensors(const double r, const double r_source, const double dz)
{
  static const Quadrature1D rule = gauss_rule(14);
  const double width = std::hypot(r - r_source, dz) / std::sqrt(r * r_source);
  PairTensors mean;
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
} // namespace Landau::Testing
