
#include <landau/base/host_matrix.h>

#include <algorithm>
#include <cmath>

extern "C" {
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
void dgetri_(const int *n, double *a, const int *lda, const int *pivots, double *work,
             const int *work_size, int *info);
void dger_(const int *m, const int *n, const double *alpha, const double *x, const int *x_stride,
           const double *y, const int *y_stride, double *a, const int *lda);
int idamax_(const int *n, const double *x, const int *stride);
}

namespace Landau
{
void HostMatrix::invert()
{
  // LAPACK sees the transpose, whose inverse is the transpose of ours.
  std::vector<int> pivots(rows);
  const int work_size = 64 * rows;
  std::vector<double> work(work_size);
  int info = 0;
  dgetrf_(&rows, &rows, entries.data(), &rows, pivots.data(), &info);
  if (info == 0)
    dgetri_(&rows, entries.data(), &rows, pivots.data(), work.data(), &work_size, &info);
  else
    std::fill(entries.begin(), entries.end(), NAN);
}

std::optional<LowRankFactors> compress(HostMatrix matrix, const std::span<const double> row_bounds,
                                       const std::span<const double> column_bounds,
                                       const int max_rank)
{
  const int m = matrix.n_rows(), n = matrix.n_columns(), size = m * n, one = 1;
  const double minus_one = -1;
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j)
      matrix(i, j) /= row_bounds[i] * column_bounds[j];

  HostMatrix columns(max_rank, m), rows(max_rank, n);
  int rank = 0;
  for (;; ++rank) {
    const int largest = idamax_(&size, &matrix(0, 0), &one) - 1;
    const double pivot = matrix(largest / n, largest % n);
    if (std::abs(pivot) <= 1)
      break;
    if (rank == max_rank)
      return std::nullopt;
    for (int i = 0; i < m; ++i)
      columns(rank, i) = matrix(i, largest % n) / pivot;
    std::copy_n(&matrix(largest / n, 0), n, &rows(rank, 0));
    dger_(&n, &m, &minus_one, &rows(rank, 0), &one, &columns(rank, 0), &one, &matrix(0, 0), &n);
  }

  LowRankFactors factors = {{m, rank}, {rank, n}};
  for (int k = 0; k < rank; ++k) {
    for (int i = 0; i < m; ++i)
      factors.left(i, k) = columns(k, i) * row_bounds[i];
    for (int j = 0; j < n; ++j)
      factors.right(k, j) = rows(k, j) * column_bounds[j];
  }
  return factors;
}
} // namespace Landau
