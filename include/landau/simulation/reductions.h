#pragma once

#include <landau/base/kokkos.h>

#include <cmath>
#include <vector>

namespace Landau
{
/// The largest functor(i) for 0 ≤ i < @p n, evaluated in one kernel; at least @p floor.
template <class Functor>
double maximum(const char *label, const int n, const double floor, const Functor &functor)
{
  double result = floor;
  Kokkos::parallel_reduce(
      label, index_range(n),
      KOKKOS_LAMBDA(const int i, double &largest) { largest = std::fmax(largest, functor(i)); },
      Kokkos::Max<double>(result));
  return std::fmax(result, floor);
}

/// The i from 0 to @p n − 1 for which predicate(i) holds in a kernel. Only a single number leaves
/// the device if there are none.
template <class Predicate>
std::vector<int> select_indices(const char *label, const int n, const Predicate &predicate)
{
  if (maximum(label, n, 0, KOKKOS_LAMBDA(const int i) { return predicate(i) ? 1. : 0.; }) == 0)
    return {};
  const auto flags = allocate<char *>(label, n);
  for_each_index(label, n, KOKKOS_LAMBDA(const int i) { flags(i) = predicate(i) ? 1 : 0; });
  const std::vector<char> is_selected = to_host(flags);
  std::vector<int> indices;
  for (int i = 0; i < n; ++i)
    if (is_selected[i] != 0)
      indices.push_back(i);
  return indices;
}
} // namespace Landau
