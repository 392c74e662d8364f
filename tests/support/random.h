#pragma once

#include <landau/base/rows.h>

#include <cmath>
#include <random>
#include <span>

namespace Landau::Testing
{
inline std::vector<double> random_values(const std::size_t size, const unsigned seed)
{
  std::mt19937 random(seed);
  std::uniform_real_distribution uniform(-1., 1.);
  std::vector<double> values(size);
  for (double &value : values)
    value = uniform(random);
  return values;
}

/// Rows of a tile that own their memory and start out random.
struct RandomRows
{
  RandomRows(const int n_rows, const Columns &columns, const unsigned seed)
      : n_rows(n_rows),
        storage(to_device("Landau::test", random_values(n_rows * columns.stride, seed))),
        rows{storage.data(), columns.stride}
  {
  }

  std::vector<double> column(const int vertex) const
  {
    const std::vector<double> all = to_host(storage);
    std::vector<double> values(n_rows);
    for (int i = 0; i < n_rows; ++i)
      values[i] = all[i * rows.stride + vertex];
    return values;
  }

  int n_rows;
  DeviceView<double *> storage;
  Vector rows;
};

/// |a − b| / |b| in the Euclidean norm.
inline double relative_error(const std::span<const double> a, const std::span<const double> b)
{
  double difference = a.size() == b.size() ? 0 : NAN, size = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    difference += (a[i] - b[i]) * (a[i] - b[i]);
    size += b[i] * b[i];
  }
  return std::sqrt(difference / size);
}
} // namespace Landau::Testing
