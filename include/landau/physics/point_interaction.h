#pragma once

#include <landau/physics/collision_kernel.h>
#include <landau/physics/grid_quadrature.h>

namespace Landau
{
/// What a source's f adds to D at a target, by symmetric_index(), and what its gradient adds to K,
/// by rows. 2V uses the first entries.
template <class Value>
struct PairTensors
{
  Value diffusion[6], drag[9];
};

/// A target of an interaction, or one in each lane.
template <class Value>
struct TargetPoint
{
  Tensor<3, Value> v;
  Value cell_width;
};

/// The tensors between two points, both in the target's coordinates.
///
/// With smoothing, U is multiplied by erf x − (2/√π)(x − x³) exp(−x²), where x = |u|/δ.
template <int dimension, class Kernel>
struct PointInteraction
{
  static constexpr int dim = dimension;
  /// The x from which on smoothing changes nothing.
  static constexpr double reach = 6.5;

  template <class Value>
  LANDAU_INLINE PairTensors<Value> operator()(const TargetPoint<Value> &target,
                                              const GridPoint &source) const
  {
    if constexpr (dim == 3)
      return between_points(target, source);
    else {
      PairTensors<Value> result = {};
      for (int lane = 0; lane < (std::is_arithmetic_v<Value> ? 1 : lane_width); ++lane) {
        const double width = get_lane(target.cell_width, lane);
        const RingTensors u = between_rings(get_lane(target.v[0], lane), source.v[0],
                                            get_lane(target.v[2], lane) - source.v[2],
                                            width < source.cell_width ? width : source.cell_width);
        const double diffusion[] = {u.rr, u.rz, u.zz}, drag[] = {u.drag_rr, u.rz, u.drag_zr, u.zz};
        for (int c = 0; c < 3; ++c)
          set_lane(result.diffusion[c], lane, diffusion[c]);
        for (int c = 0; c < 4; ++c)
          set_lane(result.drag[c], lane, drag[c]);
      }
      return result;
    }
  }

  LANDAU_INLINE static double cutoff(const double x)
  {
    return !(x < reach)
               ? 1
               : std::erf(x) - 2 * std::numbers::inv_sqrtpi * x * (1 - x * x) * std::exp(-x * x);
  }

  template <class Value>
  LANDAU_INLINE PairTensors<Value> between_points(const TargetPoint<Value> &target,
                                                  const GridPoint &source) const
  {
    const Tensor<3, Value> u = target.v - source.v;
    const Value xx = u[0] * u[0], yy = u[1] * u[1], zz = u[2] * u[2], square = xx + yy + zz;
    Value scalar =
        square > 1e-20 * source.cell_width * source.cell_width ? kernel.scalar(square) : Value{};
    if (smoothing > 0) {
      const Value delta =
          smoothing *
          (target.cell_width < source.cell_width ? target.cell_width : Value{} + source.cell_width);
      if (in_any_lane(square < reach * reach * delta * delta))
        scalar *= map_lanes(square / (delta * delta),
                            [](const double x) { return cutoff(std::sqrt(x)); });
    }
    const Value x = -scalar * u[0], xy = x * u[1], xz = x * u[2], yz = -scalar * u[1] * u[2];
    const Value a = scalar * (yy + zz), b = scalar * (xx + zz), c = scalar * (xx + yy);
    return {{a, xy, xz, b, yz, c}, {a, xy, xz, xy, b, yz, xz, yz, c}};
  }

  LANDAU_INLINE RingTensors between_rings(const double r, const double r_source, const double dz,
                                          const double width) const
  {
    const double gap = ring_distance(r, r_source, dz, 0), delta = smoothing * width;
    if (gap < reach * delta)
      return make_ring_tensors(smoothed_average(r, r_source, dz, delta), r, r_source, dz);
    if (gap < 1e-10 * width)
      return {};
    return make_ring_tensors(kernel.average(r, r_source, dz), r, r_source, dz);
  }

  /// The integrand is smooth and periodic, so the midpoint rule converges exponentially once it
  /// resolves δ.
  LANDAU_INLINE AzimuthalMeans smoothed_average(const double r, const double r_source,
                                                const double dz, const double delta) const
  {
    const int n = 8 + static_cast<int>(4 * std::sqrt(r * r_source) / delta);
    AzimuthalMeans mean;
    for (int k = 0; k < n; ++k) {
      const double angle = Constants::pi * (k + 0.5) / n;
      const double distance = ring_distance(r, r_source, dz, angle);
      mean.add(cutoff(distance / delta) * kernel.scalar(distance * distance) / n, angle);
    }
    return mean;
  }

  Kernel kernel;
  /// δ over the smaller cell width. With 0, coincident points skip each other.
  double smoothing = 0;
};
} // namespace Landau
