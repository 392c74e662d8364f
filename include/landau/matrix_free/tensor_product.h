#pragma once

#include <landau/base/tensor.h>

namespace Landau
{
/// An m × n matrix with A(m−1−i, n−1−j) = parity × A(i, j), as symmetric nodes and points give.
/// Acting on the even and odd parts of a vector apart halves the multiplications.
template <class Number, int m, int n, int parity>
class EvenOddMatrix
{
public:
  static constexpr int n_rows = m;
  static constexpr int n_columns = n;

  template <class Entry>
  explicit EvenOddMatrix(const Entry &entry)
  {
    for (int i = 0; i < (m + 1) / 2; ++i) {
      for (int j = 0; j < half; ++j) {
        even[i][j] = (entry(i, j) + entry(i, n - 1 - j)) / 2;
        odd[i][j] = (entry(i, j) - entry(i, n - 1 - j)) / 2;
      }
      if constexpr (middle)
        even[i][half] = entry(i, half);
    }
  }

  template <class Value>
  LANDAU_INLINE void apply(Value (&y)[m], const Value (&x)[n]) const
  {
    Value sum[half + middle], difference[half];
    LANDAU_UNROLL
    for (int j = 0; j < half; ++j) {
      sum[j] = x[j] + x[n - 1 - j];
      difference[j] = x[j] - x[n - 1 - j];
    }
    if constexpr (middle)
      sum[half] = x[half];
    LANDAU_UNROLL
    for (int i = 0; i < m / 2; ++i) {
      const Value e = dot(even[i], sum), o = dot(odd[i], difference);
      y[i] = e + o;
      y[m - 1 - i] = parity > 0 ? e - o : o - e;
    }
    if constexpr (m % 2 == 1)
      y[m / 2] = parity > 0 ? dot(even[m / 2], sum) : dot(odd[m / 2], difference);
  }

private:
  static constexpr int half = n / 2;
  static constexpr int middle = n % 2;

  template <int size, class Value>
  LANDAU_INLINE static Value dot(const Number (&row)[size], const Value (&x)[size])
  {
    return sum_of<size>([&](const int j) LANDAU_INLINE_LAMBDA { return row[j] * x[j]; });
  }

  Number even[(m + 1) / 2][half + middle];
  Number odd[(m + 1) / 2][half];
};

/// Where entry @p i of an array with @p extent entries in each of @p dim directions lies in one
/// with @p pitch entries in each. The first direction runs fastest.
template <int dim, unsigned extent, unsigned pitch>
LANDAU_INLINE constexpr int spread(const unsigned i)
{
  if constexpr (dim <= 1 || extent == pitch)
    return i;
  else
    return i % extent + pitch * spread<dim - 1, extent, pitch>(i / extent);
}

/// The lines along @p direction of an array with the given @p pitch, of which @p below entries are
/// in use in each earlier direction, and @p above in each later one.
template <int dim, int direction, int pitch, int below, int above>
struct TensorLines
{
  static constexpr int count = power(below, direction) * power(above, dim - 1 - direction);
  static constexpr int stride = power(pitch, direction);

  LANDAU_INLINE static int start(const unsigned line)
  {
    constexpr unsigned n_below = power(below, direction);
    return spread<direction, below, pitch>(line % n_below) +
           spread<dim - 1 - direction, above, pitch>(line / n_below) * stride * pitch;
  }
};

/// Applies @p matrix to one line from data[src] on, and writes or adds the result from data[dst]
/// on, which may be the same place.
template <int stride, class Matrix, class Buffer>
LANDAU_INLINE void contract_line(const Matrix &matrix, Buffer &data, const int dst, const int src,
                                 const bool add = false)
{
  std::remove_reference_t<decltype(data[0])> x[Matrix::n_columns], y[Matrix::n_rows];
  LANDAU_UNROLL
  for (int i = 0; i < Matrix::n_columns; ++i)
    x[i] = data[src + i * stride];
  matrix.apply(y, x);
  LANDAU_UNROLL
  for (int i = 0; i < Matrix::n_rows; ++i)
    data[dst + i * stride] = add ? data[dst + i * stride] + y[i] : y[i];
}

/// The same for all @p Lines of an array, which the threads of @p team share.
template <class Lines, class Team, class Matrix, class Buffer>
LANDAU_INLINE void contract(const Team &team, const Matrix &matrix, Buffer &data, const int dst,
                            const int src, const bool add = false)
{
  team.template for_each<Lines::count>([&](const int line) LANDAU_INLINE_LAMBDA {
    const int start = Lines::start(line);
    contract_line<Lines::stride>(matrix, data, dst + start, src + start, add);
  });
}

/// Calls function(d) for each d < @p dim, upwards or, if @p reverse, downwards. d() is a constant.
template <int dim, bool reverse = false, int step = 0, class Function>
LANDAU_INLINE void for_each_direction(const Function &function)
{
  if constexpr (step < dim) {
    function(std::integral_constant<int, (reverse ? dim - 1 - step : step)>());
    for_each_direction<dim, reverse, step + 1>(function);
  }
}
} // namespace Landau
