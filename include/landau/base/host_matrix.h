#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace Landau
{
/// A dense matrix on the host, stored by rows, for set-up work.
class HostMatrix
{
public:
  HostMatrix(const int n_rows, const int n_columns)
      : rows(n_rows), columns(n_columns), entries(static_cast<std::size_t>(n_rows) * n_columns)
  {
  }

  int n_rows() const { return rows; }
  int n_columns() const { return columns; }
  double &operator()(const int i, const int j) { return entries[index(i, j)]; }
  const double &operator()(const int i, const int j) const { return entries[index(i, j)]; }

  /// Replaces the matrix by its inverse. If there is none, its entries become NaN.
  void invert();

private:
  std::size_t index(const int i, const int j) const
  {
    return static_cast<std::size_t>(i) * columns + j;
  }

  int rows;
  int columns;
  std::vector<double> entries;
};

HostMatrix operator*(const HostMatrix &a, const HostMatrix &b);

/// Some columns of a matrix A, and the matrix Z with A ≈ A(:, columns) Z.
struct ColumnSkeleton
{
  std::vector<int> columns;
  HostMatrix interpolation;
};

/// By QR with column pivoting, up to the first pivot that is @p tolerance times the largest. The
/// argument is the transpose of A.
ColumnSkeleton find_column_skeleton(HostMatrix transposed, double tolerance);

struct LowRankFactors
{
  HostMatrix left;
  HostMatrix right;
};

/// Factors with |A − left × right|_ij ≤ row_bounds_i × column_bounds_j, if Gaussian elimination
/// with complete pivoting finds some of rank @p max_rank or less.
std::optional<LowRankFactors> compress(HostMatrix matrix, std::span<const double> row_bounds,
                                       std::span<const double> column_bounds, int max_rank);

/// The factors A(:, columns) and Z of a ColumnSkeleton, if it has @p max_rank columns or fewer.
/// They are chosen from random combinations of the rows, which is faster than compress().
std::optional<LowRankFactors> interpolate_columns(const HostMatrix &matrix, double tolerance,
                                                  int max_rank);
} // namespace Landau
