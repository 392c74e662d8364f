#pragma once

#include <landau/base/simd.h>
#include <landau/physics/constants.h>

#include <cmath>

/// @file
/// Kernels U(u) = φ(|u|) (|u|² I − u u), and their averages over the azimuth ϕ between a target at
/// (r, z) and a ring of sources at (r', z').

namespace Landau
{
/// The means of φ(|u|) times 1, cos ϕ, 1 − cos ϕ and sin² ϕ. The third is no difference of the
/// first two, which cancel for nearby points.
struct AzimuthalMeans
{
  double one = 0, cosine = 0, versine = 0, sine_square = 0;

  LANDAU_INLINE void add(const double weight, const double angle)
  {
    const double half_sine = std::sin(angle / 2), v = 2 * half_sine * half_sine;
    one += weight;
    cosine += weight * (1 - v);
    versine += weight * v;
    sine_square += weight * v * (2 - v);
  }
};

/// The two 2 × 2 tensors of a pair. D is symmetric; K shares its rz and zz entries.
struct RingTensors
{
  double rr = 0, rz = 0, zz = 0, drag_rr = 0, drag_zr = 0;
};

/// Any means that are symmetric in the two points give tensors that conserve momentum and energy.
LANDAU_INLINE RingTensors make_ring_tensors(const AzimuthalMeans &mean, const double r,
                                            const double r_source, const double dz)
{
  const double dr = r - r_source;
  return {.rr = r_source * r_source * mean.sine_square + dz * dz * mean.one,
          .rz = -dz * (dr * mean.one + r_source * mean.versine),
          .zz = dr * dr * mean.one + 2 * r * r_source * mean.versine,
          .drag_rr = dz * dz * mean.cosine + r * r_source * mean.sine_square,
          .drag_zr = dz * (r * mean.versine - dr * mean.one)};
}

/// |u| at azimuth @p angle.
LANDAU_INLINE double ring_distance(const double r, const double r_source, const double dz,
                                   const double angle)
{
  const double half_sine = std::sin(angle / 2);
  return std::sqrt((r - r_source) * (r - r_source) + dz * dz +
                   4 * r * r_source * half_sine * half_sine);
}

/// Landau's kernel, φ = 1/|u|³.
struct CoulombKernel
{
  /// U(s u) = s^homogeneity U(u), so one table serves all scales.
  LANDAU_INLINE static double homogeneity() { return -1; }

  template <class Value>
  LANDAU_INLINE static Value scalar(const Value distance_square)
  {
    return inverse_cubed_root(distance_square);
  }

  /// Complete elliptic integrals of the parameter m = 4rr'/((r + r')² + dz²), by the
  /// arithmetic-geometric mean with half differences c_n. In terms of T = Σ_{n ≥ 1} 2^(n−1)
  /// (c_n/m)² nothing cancels as m → 0.
  LANDAU_INLINE static AzimuthalMeans average(const double r, const double r_source,
                                              const double dz)
  {
    const double far = (r + r_source) * (r + r_source) + dz * dz;
    const double m = 4 * r * r_source / far;
    const double m1 = ((r - r_source) * (r - r_source) + dz * dz) / far;

    const double b0 = std::sqrt(m1);
    double a = (1 + b0) / 2, b = std::sqrt(b0), c = 1 / (4 * a), sum = c * c;
    for (double weight = 2; m * c > 1e-17; weight *= 2) {
      const double next = (a + b) / 2;
      b = std::sqrt(a * b);
      a = next;
      c = m * c * c / (4 * a);
      sum += weight * c * c;
    }
    const double factor = 1 / (a * far * std::sqrt(far));
    return {.one = factor * (1 - m / 2 - m * m * sum) / m1,
            .cosine = factor * m * (0.5 - (2 - m) * sum) / m1,
            .versine = factor * (1 + 2 * m * sum),
            .sine_square = factor * 8 * sum};
  }
};

/// U = |u|^exponent (|u|² I − u u), in 3V. The exponent is 0 for Maxwell's molecules.
struct PowerLawKernel
{
  LANDAU_INLINE double homogeneity() const { return exponent + 2; }

  template <class Value>
  LANDAU_INLINE Value scalar(const Value distance_square) const
  {
    return exponent == 0 ? Value{} + 1 : map_lanes(distance_square, [&](const double x) {
      return std::pow(x, exponent / 2);
    });
  }

  double exponent;
};
} // namespace Landau
