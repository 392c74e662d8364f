#pragma once

#include <landau/base/simd.h>

#include <numbers>

namespace Landau
{
/// The eigenvalues of an isotropic D.
struct Diffusion
{
  Pack along, across;
};

/// ∫U f' along and across v, for a Maxwellian of unit density (Chandrasekhar), or with the @p
/// variance 0 for particles at rest.
///
/// With x² = v²/2σ² and c = (2/√π) exp(−x²), Chandrasekhar's G is c x S, and erf x is c x (1 + 2x²
/// S), where S = Σ (2x²)^k/(2k + 3)!! has no negative term.
LANDAU_INLINE Diffusion maxwellian_diffusion(const Pack speed_square, const Pack variance)
{
  // Beyond x = 6.2 the error function is 1.
  const Mask is_far = speed_square >= 77 * variance;
  const Pack y = select(is_far, Pack{}, speed_square / variance);
  Pack term = broadcast(1. / 3), sum = term;
  for (int n = 5; in_any_lane(term > 1e-17 * sum); n += 4) {
    term *= y * (1. / n);
    sum += term;
    term *= y * (1. / (n + 2));
    sum += term;
  }
  const Pack unit = 1 / square_root(select(is_far, speed_square, 2 * variance));
  const Pack c = 2 * std::numbers::inv_sqrtpi * exponential(-y / 2);
  const Pack g = select(is_far, variance * unit * unit, c * sum);
  return {2 * g * unit, (select(is_far, broadcast(1), c + y * g) - g) * unit};
}
} // namespace Landau
