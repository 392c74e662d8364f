#pragma once

#include <landau/base/simd.h>
#include <landau/matrix_free/tensor_product.h>

#include <cstdint>

/// @file
/// Hanging nodes as tensor products. A cell whose face or edge hangs reads the coarser neighbour's
/// nodes there, and interpolates from the whole to its own half, one direction after the other.

namespace Landau
{
/// The bits of a mask that says how a cell hangs. For each direction, nine say which lines are
/// interpolated, by their place in the other two directions, and one says to which half.
namespace HangingMask
{
LANDAU_INLINE constexpr int upper_half_bit(const int direction)
{
  return 10 * direction + 9;
}

/// For lines of @p n nodes, numbered as in TensorLines.
LANDAU_INLINE constexpr int line_bit(const int direction, const int line, const int n)
{
  const int a = line % n, b = line / n;
  return 10 * direction + (a > 0) + (a == n - 1) + 3 * ((b > 0) + (b == n - 1));
}
} // namespace HangingMask

/// A mask as wide as a Number, so that SIMD lanes line up.
template <class Number>
using HangingBits = std::conditional_t<sizeof(Number) == 8, std::int64_t, std::int32_t>;

/// Interpolates a line to the half that each lane names, in the lanes where the line hangs.
template <class Number, int n, bool transpose>
struct HalfInterpolation
{
  static constexpr int n_rows = n;
  static constexpr int n_columns = n;
  using Value = Simd<Number>;

  /// The upper half is the mirror image of the lower one.
  LANDAU_INLINE void apply(Value (&y)[n], const Value (&x)[n]) const
  {
    const auto mirrored = make_tensor<n>(
        [&](const int i) LANDAU_INLINE_LAMBDA { return is_upper != 0 ? x[n - 1 - i] : x[i]; });
    const auto half = make_tensor<n>([&](const int i) LANDAU_INLINE_LAMBDA {
      return sum_of<n>([&](const int j) LANDAU_INLINE_LAMBDA {
        return (transpose ? to_lower_half[j][i] : to_lower_half[i][j]) * mirrored[j];
      });
    });
    LANDAU_UNROLL
    for (int i = 0; i < n; ++i)
      y[i] = hangs == 0 ? x[i] : is_upper != 0 ? half[n - 1 - i] : half[i];
  }

  const Number (&to_lower_half)[n][n];
  Simd<HangingBits<Number>> hangs, is_upper;
};

/// Applies the interpolation of @p masks, or its transpose, to the nodal values from data[first]
/// on.
/// @p any_lane is the union of the masks.
template <int dim, int pitch, bool transpose, class Team, class Number, int n, class Buffer>
LANDAU_INLINE void interpolate_hanging_nodes(const Team &team, const Number (&to_lower_half)[n][n],
                                             const Simd<HangingBits<Number>> &masks,
                                             const int any_lane, Buffer &data, const int first)
{
  for_each_direction<dim, transpose>([&](const auto direction) LANDAU_INLINE_LAMBDA {
    constexpr int d = decltype(direction)::value;
    using Lines = TensorLines<dim, d, pitch, n, n>;
    const auto interpolate = [&](const int line) LANDAU_INLINE_LAMBDA {
      if (const int bit = HangingMask::line_bit(d, line, n); any_lane >> bit & 1) {
        const HalfInterpolation<Number, n, transpose> matrix = {
            to_lower_half, masks >> bit & 1, masks >> HangingMask::upper_half_bit(d) & 1};
        const int start = first + Lines::start(line);
        contract_line<Lines::stride>(matrix, data, start, start);
      }
    };
    team.template for_each<Lines::count>(interpolate);
    team.barrier();
  });
}
} // namespace Landau
