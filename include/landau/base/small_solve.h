#pragma once

#include <landau/base/simd.h>

/// @file
/// Gaussian elimination without pivoting for a small system in each lane, for matrices that are
/// nearly symmetric and positive. A matrix, stored by rows, or a vector is anything with `[i]` and
/// `set(i, x)`: Lanes, or a PackArray.

namespace Landau
{
struct PackArray
{
  LANDAU_INLINE Pack operator[](const int i) const { return entries[i]; }
  LANDAU_INLINE void set(const int i, const Pack x) const { entries[i] = x; }

  Pack *entries;
};

/// Overwrites @p a with L and U, and inverse pivots. An unknown whose pivot is not above
/// @p drop_tolerance times its diagonal entry is left out, and solve_lu() sets it to zero.
template <class Matrix>
LANDAU_INLINE void factorize_lu(const Matrix &a, const int n, const double drop_tolerance = 0)
{
  for (int i = 0; i < n; ++i) {
    const Pack threshold = drop_tolerance * a[i * n + i];
    for (int k = 0; k < i; ++k) {
      const Pack multiplier = a[i * n + k] * a[k * n + k];
      a.set(i * n + k, multiplier);
      for (int j = k + 1; j < n; ++j)
        a.set(i * n + j, a[i * n + j] - multiplier * a[k * n + j]);
    }
    const Pack pivot = a[i * n + i];
    a.set(i * n + i, select(pivot * pivot > threshold * threshold, 1 / pivot, Pack{}));
  }
}

/// Overwrites the right-hand side @p x with the solution.
template <class Matrix, class Array>
LANDAU_INLINE void solve_lu(const Matrix &lu, const int n, const Array &x)
{
  for (int i = 1; i < n; ++i) {
    Pack sum = x[i];
    for (int k = 0; k < i; ++k)
      sum -= lu[i * n + k] * x[k];
    x.set(i, sum);
  }
  for (int i = n - 1; i >= 0; --i) {
    Pack sum = x[i];
    for (int k = i + 1; k < n; ++k)
      sum -= lu[i * n + k] * x[k];
    x.set(i, sum * lu[i * n + i]);
  }
}
} // namespace Landau
