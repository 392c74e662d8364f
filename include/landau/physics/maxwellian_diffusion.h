#pragma once

#include <landau/base/kokkos.h>

#include <cmath>
#include <numbers>

namespace Landau
{
/// The eigenvalues of an isotropic D.
struct Diffusion
{
  double along, across;
};

/// ∫U f' along and across v, for a Maxwellian of unit density (Chandrasekhar).
LANDAU_INLINE Diffusion maxwellian_diffusion(const double speed, const double variance)
{
  // Below 1e-4 nothing changes but the round-off.
  const double thermal = std::sqrt(2 * variance), x = std::fmax(speed / thermal, 1e-4),
               erf = std::erf(x);
  const double g = (erf - 2 * std::numbers::inv_sqrtpi * x * std::exp(-x * x)) / (2 * x * x);
  return {2 * g / (x * thermal), (erf - g) / (x * thermal)};
}
} // namespace Landau
