#pragma once

#include <landau/physics/velocity_space.h>

/// @file
/// In a relativistic plasma the coordinate is u = p/m, and u²/2 gives way to ε = c² (γ − 1). The
/// number called *relativity* is 1/c² in the units of u, and 0 in a classical plasma.

namespace Landau
{
/// The drift velocity and T/m of a bi-Maxwellian, or of a Maxwell-Jüttner distribution.
struct Spread
{
  Velocity drift;
  double parallel, perpendicular;
};

/// The mean of γ − 1 over 3Θ/2, for Θ = T/mc². With γ − 1 = Θ s² the trapezoidal rule converges
/// exponentially.
LANDAU_INLINE double juttner_energy_ratio(const double theta)
{
  if (!(theta > 0))
    return 1;
  double count = 0, energy = 0;
  for (int k = 1; k <= 36; ++k) {
    const double square = k * k / 25., excess = theta * square;
    const double weight = square * std::sqrt(2 + excess) * (1 + excess) * std::exp(-square);
    count += weight;
    energy += weight * square;
  }
  return energy / (1.5 * count);
}

/// The means of the Monomials. They are exact at rest; the energy of a drift is that of a cold
/// beam.
LANDAU_INLINE Monomials means_of(const Spread &spread, const double relativity)
{
  const double theta = relativity * (spread.parallel + 2 * spread.perpendicular) / 3;
  const double ratio = juttner_energy_ratio(theta), enthalpy = 1 + theta * (1 + 1.5 * ratio);
  Monomials means = Monomials::at(
      3, spread.drift * (enthalpy / std::sqrt(1 - relativity * spread.drift.norm_square())),
      relativity);
  means.values[Monomials::z_square] += ratio * spread.parallel;
  means.values[Monomials::r_square] += 2 * ratio * spread.perpendicular;
  return means;
}

/// The inverse of means_of(), for @p moments of any density.
LANDAU_INLINE Spread spread_of(const Monomials &moments, const double relativity)
{
  const double density = moments[Monomials::one];
  const Velocity mean = moments.linear_part() * (1 / density);
  const Monomials flow = Monomials::at(3, mean, relativity);
  const double parallel = moments[Monomials::z_square] / density - flow[Monomials::z_square];
  const double perpendicular =
      (moments[Monomials::r_square] / density - flow[Monomials::r_square]) / 2;
  const double energy = relativity * (parallel + 2 * perpendicular) / 3;
  // Each iteration gains a factor of 6 or more.
  double ratio = 1, last = 0;
  for (int k = 0; k < 24 && std::abs(ratio - last) > 1e-15; ++k) {
    last = ratio;
    ratio = juttner_energy_ratio(energy / ratio);
  }
  const Velocity u = mean * (1 / (1 + energy / ratio + 1.5 * energy));
  return {u * (1 / lorentz_factor(u, relativity)), parallel / ratio, perpendicular / ratio};
}
} // namespace Landau
