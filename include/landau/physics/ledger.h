#pragma once

#include <landau/physics/velocity_space.h>

namespace Landau
{
/// The density, momentum and energy of a species in SI units, or changes of them.
struct Totals
{
  static constexpr int size = 5;

  /// From the @p moments on a grid with the velocity @p scale.
  LANDAU_INLINE static Totals of(const Monomials &moments, const double mass, const double scale)
  {
    return {moments[Monomials::one], moments.linear_part() * (mass * scale),
            moments.energy() * mass * scale * scale};
  }

  /// From entries that lie @p stride apart.
  static Totals read(const double *entries, const int stride = 1)
  {
    return {entries[0],
            {{entries[stride], entries[2 * stride], entries[3 * stride]}},
            entries[4 * stride]};
  }

  LANDAU_INLINE double operator[](const int k) const
  {
    return k == 0 ? density : k < 4 ? momentum[k - 1] : energy;
  }

  double density = 0;
  Velocity momentum = {};
  double energy = 0;
};

/// What changes a species, besides collisions with the other species.
enum class Account
{
  outflow,
  field,
  /// Sources, sinks, backgrounds, radiation and a user's terms.
  terms
};

inline constexpr int n_accounts = 3;

/// A vertex's *ledger* has the Totals that each species has gained on each account, from this entry
/// on.
LANDAU_INLINE constexpr int ledger_entry(const int species, const Account account = {})
{
  return (species * n_accounts + static_cast<int>(account)) * Totals::size;
}
} // namespace Landau
