#pragma once

#include <landau/base/kokkos.h>

#include <cmath>

namespace Landau
{
/// Inverts the n × n matrix with the entries a(i, j) in place, by Gauss-Jordan elimination with row
/// pivoting. pivot(i) is room for n numbers. Returns false if a pivot is zero or not finite.
template <class Matrix, class Pivots>
LANDAU_INLINE bool invert_with_pivoting(const Matrix &a, const Pivots &pivot, const int n)
{
  const auto swap = [](auto &x, auto &y) {
    const auto old = x;
    x = y;
    y = old;
  };
  for (int k = 0; k < n; ++k) {
    int best = k;
    for (int i = k + 1; i < n; ++i)
      best = std::abs(a(i, k)) > std::abs(a(best, k)) ? i : best;
    pivot(k) = best;
    for (int j = 0; j < n; ++j)
      swap(a(k, j), a(best, j));

    const auto inverse = 1 / a(k, k);
    if (!std::isfinite(inverse) || inverse == 0)
      return false;
    a(k, k) = 1;
    for (int j = 0; j < n; ++j)
      a(k, j) *= inverse;
    for (int i = 0; i < n; ++i)
      if (i != k) {
        const auto factor = a(i, k);
        a(i, k) = 0;
        for (int j = 0; j < n; ++j)
          a(i, j) -= factor * a(k, j);
      }
  }
  for (int k = n - 1; k >= 0; --k)
    for (int i = 0; i < n; ++i)
      swap(a(i, k), a(i, static_cast<int>(pivot(k))));
  return true;
}
} // namespace Landau
