#pragma once

#include <landau/matrix_free/sparse_matrix.h>

namespace Landau::Testing
{
/// A sparse matrix on the host, with the plainest product.
struct HostCsr
{
  static HostCsr from(const SparseMatrix<double> &matrix)
  {
    return {matrix.pattern.on_host(), to_host(matrix.values)};
  }

  std::vector<double> multiply(const std::vector<double> &x, const bool transpose = false) const
  {
    std::vector<double> y(x.size());
    for (int i = 0; i < pattern.n_rows(); ++i)
      for (int k = pattern.row_starts[i]; k < pattern.row_starts[i + 1]; ++k)
        y[transpose ? pattern.columns[k] : i] += values[k] * x[transpose ? i : pattern.columns[k]];
    return y;
  }

  CsrPattern pattern;
  std::vector<double> values;
};
} // namespace Landau::Testing
