#pragma once

#include <landau/base/kokkos.h>

namespace Landau
{
/// A number that is the same at every vertex, or an array with one for each.
struct PerVertex
{
  PerVertex(const double value = 0) : uniform(value) {}
  PerVertex(const DeviceView<const double *> &array) : values(array) {}
  PerVertex(const DeviceView<double *> &array) : values(array) {}

  LANDAU_INLINE double operator()(const int vertex) const
  {
    return values.size() > 0 ? values(vertex) : uniform;
  }

  /// For vertices @p begin to @p end − 1.
  PerVertex slice(const int begin, const int end) const
  {
    return values.size() > 0 ? PerVertex(DeviceView<const double *>(values, std::pair(begin, end)))
                             : *this;
  }

  double uniform = 0;
  DeviceView<const double *> values;
};
} // namespace Landau
