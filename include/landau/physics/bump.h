#pragma once

#include <landau/physics/plasma.h>

namespace Landau
{
/// A Gaussian around a point, a ring or a sphere, in SI units. With w = v − drift it is
/// proportional to
///
///     exp(−w_z²/2σ_∥² − (w_⊥ − ring_speed)²/2σ_⊥²)   or   exp(−(|w| − shell_speed)²/2σ_∥²).
struct Bump
{
  double density = 0;
  /// σ_∥ and σ_⊥.
  double parallel_width = 0, perpendicular_width = 0;
  Velocity drift = {};
  double ring_speed = 0, shell_speed = 0;

  /// f at the drift, or on the ring or sphere.
  double height() const;

  /// f over height().
  LANDAU_INLINE double shape(const Velocity &v) const
  {
    const Tensor<2, double> x = offsets(v);
    return std::exp(
        -Tensor<2, double>{{x[0] / parallel_width, x[1] / perpendicular_width}}.norm_square() / 2);
  }

  /// From the crest along z, or along the radius of a shell, and across.
  LANDAU_INLINE Tensor<2, double> offsets(const Velocity &v) const
  {
    const Velocity w = v - drift;
    if (shell_speed > 0)
      return {{w.norm() - shell_speed, 0}};
    return {{w[2], std::sqrt(w[0] * w[0] + w[1] * w[1]) - ring_speed}};
  }

  /// The distance of @p v from where f is highest.
  double distance(const Velocity &v) const { return offsets(v).norm(); }

  /// The distance from the axes that f spans within @p n_widths standard deviations.
  double reach(double n_widths) const;

  void add_to(Moments &moments, double mass) const;
};
} // namespace Landau
