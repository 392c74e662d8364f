#pragma once

#include <landau/base/kokkos.h>

#include <cmath>
#include <numbers>
#include <type_traits>

namespace Landau
{
#if LANDAU_ON_GPU
/// Entries of type T that one thread works on at once.
template <class T>
inline constexpr int simd_width = 1;

template <class T, int width = 1>
using Simd = T;
#else
template <class T>
inline constexpr int simd_width = LANDAU_SIMD_BYTES / sizeof(T);

/// As a template argument, an alias with the attribute itself would lose it.
template <class T, int width>
struct SimdOf
{
  using type [[gnu::vector_size(width * sizeof(T))]] = T;
};

/// A vector of the compiler's: arithmetic, comparisons and `?:` act on each lane.
template <class T, int width = simd_width<T>>
using Simd = typename SimdOf<T, width>::type;
#endif

inline constexpr int lane_width = simd_width<double>;

/// The number type of kernels: a SIMD register on the CPU and one double on a GPU.
using Pack = Simd<double>;
using IndexPack = Simd<int, lane_width>;
using Mask = decltype(Pack{} < Pack{});

/// Lanes that step together: a SIMD register or a warp.
inline constexpr int pack_width = on_gpu ? 32 : lane_width;

/// Lane @p lane of a SIMD value, or the value itself if it is a scalar.
template <class Number>
LANDAU_INLINE auto get_lane(const Number &x, [[maybe_unused]] const int lane)
{
  if constexpr (std::is_arithmetic_v<Number>)
    return x;
  else
    return x[lane];
}

template <class Value, class Number>
LANDAU_INLINE void set_lane(Value &x, [[maybe_unused]] const int lane, const Number value)
{
  if constexpr (std::is_arithmetic_v<Value>)
    x = value;
  else
    x[lane] = value;
}

/// The SIMD value with value(lane) in each lane.
template <class Number = double, class Function>
LANDAU_INLINE Simd<Number> make_simd(const Function &value)
{
  Simd<Number> result = {};
  LANDAU_UNROLL
  for (int lane = 0; lane < simd_width<Number>; ++lane)
    set_lane(result, lane, value(lane));
  return result;
}

LANDAU_INLINE Pack broadcast(const double x)
{
  return x - Pack{};
}

/// Reads lane_width aligned entries and converts them to double.
template <class T>
LANDAU_INLINE Pack load(const T *address)
{
#if LANDAU_ON_GPU
  return *address;
#else
  return __builtin_convertvector(*reinterpret_cast<const Simd<T, lane_width> *>(address), Pack);
#endif
}

template <class T>
LANDAU_INLINE void store(T *address, const Pack x)
{
#if LANDAU_ON_GPU
  *address = static_cast<T>(x);
#else
  using Stored = Simd<T, lane_width>;
  *reinterpret_cast<Stored *>(address) = __builtin_convertvector(x, Stored);
#endif
}

LANDAU_INLINE Pack select(const Mask mask, const Pack if_true, const Pack if_false)
{
  return mask ? if_true : if_false;
}

/// The larger of the two, or @p a if either is not a number.
LANDAU_INLINE Pack maximum(const Pack a, const Pack b)
{
  return a < b ? b : a;
}

LANDAU_INLINE Pack minimum(const Pack a, const Pack b)
{
  return a > b ? b : a;
}

LANDAU_INLINE Pack square_root(const Pack x)
{
  return make_simd([&](const int lane) { return std::sqrt(get_lane(x, lane)); });
}

/// 1 / √x³, for a double or a Pack.
template <class Value>
LANDAU_INLINE Value inverse_cubed_root(const Value x)
{
#ifdef __CUDA_ARCH__
  const Value root = rsqrt(x);
  return root * root * root;
#else
  if constexpr (std::is_arithmetic_v<Value>)
    return 1 / (x * std::sqrt(x));
  else
    return 1 / (x * square_root(x));
#endif
}

/// function(x) in each lane of a Pack, or for a double.
template <class Value, class Function>
LANDAU_INLINE Value map_lanes(const Value x, const Function &function)
{
  if constexpr (std::is_arithmetic_v<Value>)
    return function(x);
  else
    return make_simd([&](const int lane) { return function(x[lane]); });
}

/// Whether a comparison holds in some lane.
template <class Comparison>
LANDAU_INLINE bool in_any_lane(const Comparison mask)
{
  if constexpr (std::is_arithmetic_v<Comparison>)
    return mask;
  else {
    bool found = false;
    for (int lane = 0; lane < lane_width; ++lane)
      found = found || mask[lane] != 0;
    return found;
  }
}

/// For x < 709. It may be 0 where it would be below 1e-300.
LANDAU_INLINE Pack exponential(const Pack x)
{
#if LANDAU_ON_GPU
  return std::exp(x);
#else
  // x = k ln 2 + r. Adding 1.5 × 2⁵² rounds k and leaves it in the lowest bits.
  constexpr double shift = 0x1.8p52, ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
  const Pack shifted = x * std::numbers::log2e + shift, k = shifted - shift;
  const Pack r = x - k * ln2_high - k * ln2_low;
  Pack series = broadcast(1);
  LANDAU_UNROLL
  for (int n = 13; n > 0; --n)
    series = 1 + series * (r * (1. / n));
  const Pack scale = reinterpret_cast<Pack>((reinterpret_cast<Mask>(shifted) + 1023) << 52);
  return select(x < -700., Pack{}, series * scale);
#endif
}

/// @p a / @p b where b is positive, and 0 elsewhere.
LANDAU_INLINE Pack divide_or_zero(const Pack a, const Pack b)
{
  return select(b > 0., a / b, Pack{});
}
} // namespace Landau
