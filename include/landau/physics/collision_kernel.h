#pragma once

#include <landau/base/kokkos.h>
#include <landau/physics/constants.h>
#include <landau/physics/grid_quadrature.h>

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
struct PairTensors
{
  double rr = 0, rz = 0, zz = 0, drag_rr = 0, drag_zr = 0;
};

/// Any means that are symmetric in the two points give tensors that conserve momentum and energy.
LANDAU_INLINE PairTensors make_pair_tensors(const AzimuthalMeans &mean, const double r,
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
  static constexpr int homogeneity = -1;
  /// U depends on v − v' alone.
  static constexpr bool is_translation_invariant = true;

  LANDAU_INLINE static double scalar(const double distance)
  {
    return 1 / (distance * distance * distance);
  }

  /// Complete elliptic integrals of the parameter m = 4rr'/((r + r')² + dz²), by the
  /// arithmetic-geometric mean with half differences c_n. In terms of
  /// T = Σ_{n ≥ 1} 2^(n−1) (c_n/m)² nothing cancels as m → 0.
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

/// The tensors between the points of two grids, in the target's coordinates.
template <class Kernel>
struct PointInteraction
{
  LANDAU_INLINE PairTensors operator()(const GridPoint &target, const GridPoint &source) const
  {
    const double r = target.r, r_source = ratio * source.r, dz = target.z - ratio * source.z;
    const double gap = ring_distance(r, r_source, dz, 0);
    const double width = std::min(target.cell_width, ratio * source.cell_width);
    const double delta = smoothing * width;
    if (gap < 6.5 * delta)
      return make_pair_tensors(smoothed_average(r, r_source, dz, delta), r, r_source, dz);
    if (gap < 1e-10 * width)
      return {};
    return make_pair_tensors(kernel.average(r, r_source, dz), r, r_source, dz);
  }

  /// With U times erf x − (2/√π)(x − x³) exp(−x²), x = |u|/δ. The integrand is smooth and periodic,
  /// so the midpoint rule converges exponentially once it resolves δ.
  LANDAU_INLINE AzimuthalMeans smoothed_average(const double r, const double r_source,
                                                const double dz, const double delta) const
  {
    const int n = 8 + static_cast<int>(4 * std::sqrt(r * r_source) / delta);
    AzimuthalMeans mean;
    for (int k = 0; k < n; ++k) {
      const double angle = Constants::pi * (k + 0.5) / n;
      const double distance = ring_distance(r, r_source, dz, angle), x = distance / delta;
      const double cutoff =
          x > 6.5 ? 1
                  : std::erf(x) - 2 * std::numbers::inv_sqrtpi * x * (1 - x * x) * std::exp(-x * x);
      mean.add(cutoff * kernel.scalar(distance) / n, angle);
    }
    return mean;
  }

  Kernel kernel;
  /// The source's velocity scale over the target's.
  double ratio;
  /// δ over the smaller cell width. With 0, coincident points skip each other.
  double smoothing;
};
} // namespace Landau
