#pragma once

#include <landau/base/kokkos.h>
#include <landau/physics/constants.h>

#include <cmath>

namespace Landau
{
/// What the Coulomb logarithm needs to know of a species.
struct Population
{
  /// In kg.
  double mass;
  /// In elementary charges.
  double charge;
  /// In m⁻³.
  double density;
  /// In eV.
  double temperature;

  LANDAU_INLINE bool is_electron() const { return mass < 10 * Constants::electron_mass; }
};

/// lnΛ of the NRL Plasma Formulary, symmetric in its arguments.
///
/// The formulas assume weak coupling and turn negative in cold, dense matter; they are cut off
/// at 2.
LANDAU_INLINE double nrl_coulomb_logarithm(const Population &a, const Population &b)
{
  constexpr double per_cm3 = 1e-6;
  double value = 0;
  if (a.is_electron() && b.is_electron()) {
    const double n = per_cm3 * (a.density + b.density) / 2;
    const double log_t = std::log((a.temperature + b.temperature) / 2);
    value =
        23.5 - std::log(n) / 2 + 1.25 * log_t - std::sqrt(1e-5 + (log_t - 2) * (log_t - 2) / 16);
  } else if (a.is_electron() || b.is_electron()) {
    const Population &electron = a.is_electron() ? a : b;
    const double z = std::abs(a.is_electron() ? b.charge : a.charge);
    const double root_n = std::sqrt(per_cm3 * electron.density);
    const double t = electron.temperature;
    // The two formulas do not meet. The margin keeps round-off from choosing between them at 10 eV.
    value = t > 10.000001 * z * z ? 24 - std::log(root_n / t)
                                  : 23 - std::log(root_n * z / (t * std::sqrt(t)));
  } else {
    const double screening = per_cm3 * (a.density * a.charge * a.charge / a.temperature +
                                        b.density * b.charge * b.charge / b.temperature);
    value = 23 - std::log(std::abs(a.charge * b.charge) * (a.mass + b.mass) /
                          (a.mass * b.temperature + b.mass * a.temperature) * std::sqrt(screening));
  }
  return value > 2 ? value : 2;
}
} // namespace Landau
