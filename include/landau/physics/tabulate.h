#pragma once

#include <landau/physics/collision_integral.h>

namespace Landau
{
/// A table with a bound on the terms of each entry: row_sizes_i × column_sizes_j.
struct SizedTable
{
  SizedTable(const int n_rows, const int n_columns)
      : entries(n_rows, n_columns), row_sizes(n_rows), column_sizes(n_columns)
  {
  }

  HostMatrix entries;
  std::vector<double> row_sizes, column_sizes;
};

/// The maps from the source's unknowns to D and K at some of the target's points.
PerPart<SizedTable> tabulate(const GridPair &pair, std::span<const int> targets);
} // namespace Landau
