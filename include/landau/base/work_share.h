#pragma once

#include <functional>
#include <span>

namespace Landau
{
/// One of several processes that make the same calls with the same data, and split the work within
/// them.
struct WorkShare
{
  int rank = 0, n_ranks = 1;
  /// Replaces each value by its sum over the ranks.
  std::function<void(std::span<double>)> sum = {};
};
} // namespace Landau
