#pragma once

#include <landau/base/kokkos.h>

#include <tuple>

namespace Landau
{
/// The compressed rows of a square matrix, on the host.
struct CsrPattern
{
  /// Holds the diagonal, and couples all indices that are in one of the @p groups together.
  static CsrPattern from_groups(int n_rows, const std::vector<std::vector<int>> &groups);

  int n_rows() const { return static_cast<int>(row_starts.size()) - 1; }

  /// Makes a row of the columns added since the last one.
  void end_row();

  /// Makes @p block the next block on the diagonal.
  void append(const CsrPattern &block);

  /// Throws an Error unless the arrays fit each other and every column is in range.
  void validate() const;

  bool operator<(const CsrPattern &other) const
  {
    return std::tie(row_starts, columns) < std::tie(other.row_starts, other.columns);
  }

  std::vector<int> row_starts = {0}, columns;
};

/// Throws an Error unless each of @p n_rows rows is in exactly one of the @p blocks.
void require_partition(const std::vector<std::vector<int>> &blocks, int n_rows);

/// A CsrPattern in device memory. The columns of each row are sorted.
struct SparsityPattern
{
  SparsityPattern() = default;
  explicit SparsityPattern(const CsrPattern &pattern);

  CsrPattern on_host() const { return {to_host(row_starts), to_host(columns)}; }

  int n_rows() const { return std::max(row_starts.extent_int(0) - 1, 0); }

  /// The position of an entry, which must exist.
  LANDAU_INLINE int find(const int row, const int column) const
  {
    // A binary search without a branch to mispredict.
    int low = row_starts[row];
    for (int count = row_starts[row + 1] - low; count > 1; count -= count / 2)
      low += columns[low + count / 2] <= column ? count / 2 : 0;
    return low;
  }

  DeviceView<int *> row_starts, columns;
};

/// A CSR matrix in device memory.
template <class Number>
struct SparseMatrix
{
  SparseMatrix() = default;
  explicit SparseMatrix(const CsrPattern &pattern)
      : pattern(pattern), values("Landau::SparseMatrix::values", pattern.columns.size())
  {
  }

  /// An entry, or zero if the pattern lacks it.
  LANDAU_INLINE Number operator()(const int row, const int column) const
  {
    const int k = pattern.find(row, column);
    return k < pattern.row_starts[row + 1] && pattern.columns[k] == column ? values[k] : 0;
  }

  SparsityPattern pattern;
  DeviceView<Number *> values;
};
} // namespace Landau
