#pragma once

#include <numbers>

/// CODATA 2018, in SI units.
namespace Landau::Constants
{
inline constexpr double pi = std::numbers::pi;
inline constexpr double elementary_charge = 1.602176634e-19;
inline constexpr double electron_volt = elementary_charge;
inline constexpr double vacuum_permittivity = 8.8541878128e-12;
inline constexpr double electron_mass = 9.1093837015e-31;
inline constexpr double proton_mass = 1.67262192369e-27;
inline constexpr double atomic_mass_unit = 1.66053906660e-27;
inline constexpr double speed_of_light = 299792458.;

/// Γ_ab = Z_a² Z_b² lnΛ_ab × this, for charge numbers Z.
inline constexpr double coulomb_strength = elementary_charge * elementary_charge *
                                           elementary_charge * elementary_charge /
                                           (8 * pi * vacuum_permittivity * vacuum_permittivity);
} // namespace Landau::Constants
