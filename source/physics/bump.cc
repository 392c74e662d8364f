#include <landau/physics/bump.h>

#include <algorithm>

namespace Landau
{
namespace
{
using Constants::pi;

/// ∫ w^k exp(−(w − s)²/2σ²) dw over w > 0, for k from 0 to 4.
std::array<double, 5> radial_integrals(const double s, const double sigma)
{
  std::array<double, 5> integral = {sigma * std::sqrt(pi / 2) *
                                    std::erfc(-s / (sigma * std::numbers::sqrt2))};
  integral[1] = s * integral[0] + sigma * sigma * std::exp(-s * s / (2 * sigma * sigma));
  for (int k = 2; k < 5; ++k)
    integral[k] = s * integral[k - 1] + (k - 1) * sigma * sigma * integral[k - 2];
  return integral;
}
} // namespace

double Bump::height() const
{
  return density / (shell_speed > 0 ? 4 * pi * radial_integrals(shell_speed, parallel_width)[2]
                                    : std::pow(2 * pi, 1.5) * parallel_width *
                                          radial_integrals(ring_speed, perpendicular_width)[1]);
}

double Bump::reach(const double n_widths) const
{
  return shell_speed + std::max(std::abs(drift[2]) + n_widths * parallel_width,
                                std::max(std::abs(drift[0]), std::abs(drift[1])) + ring_speed +
                                    n_widths * perpendicular_width);
}

void Bump::add_to(Moments &moments, const double mass) const
{
  const auto shell = radial_integrals(shell_speed, parallel_width),
             ring = radial_integrals(ring_speed, perpendicular_width);
  const double along =
      shell_speed > 0 ? shell[4] / (3 * shell[2]) : parallel_width * parallel_width;
  const double across = shell_speed > 0 ? 2 * along : ring[3] / ring[1];
  moments.density += density;
  moments.momentum += mass * density * drift[2];
  for (int axis = 0; axis < 2; ++axis)
    moments.transverse_momentum[axis] += mass * density * drift[axis];
  moments.parallel_energy += mass * density * (along + drift[2] * drift[2]) / 2;
  moments.perpendicular_energy +=
      mass * density * (across + drift[0] * drift[0] + drift[1] * drift[1]) / 2;
}
} // namespace Landau
