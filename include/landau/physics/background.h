#pragma once

#include <landau/physics/coulomb_logarithm.h>
#include <landau/physics/per_vertex.h>

namespace Landau
{
/// Particles at rest that all species collide with, and that stay as they are.
struct Background
{
  double mass, charge;
  PerVertex density;
  /// Of their Maxwellian. With 0 they are infinitely heavy, and only scatter.
  PerVertex temperature = {};

  /// T/m in m²/s².
  LANDAU_INLINE double variance(const int vertex) const
  {
    return temperature(vertex) * Constants::electron_volt / mass;
  }

  /// Z² n lnΛ towards @p other, with the formulary's lnΛ unless a positive one is @p given.
  LANDAU_INLINE double weight(const Population &other, const int vertex, const double given) const
  {
    const Population own = {mass, charge, density(vertex),
                            temperature(vertex) > 0 ? temperature(vertex) : other.temperature};
    return charge * charge * own.density * (given > 0 ? given : nrl_coulomb_logarithm(other, own));
  }
};
} // namespace Landau
