
#include <landau/base/host_matrix.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>

extern "C" {
void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
void dgetri_(const int *n, double *a, const int *lda, const int *pivots, double *work,
             const int *work_size, int *info);
void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *lda, const double *b,
            const int *ldb, const double *beta, double *c, const int *ldc);
void dgeqp3_(const int *m, const int *n, double *a, const int *lda, int *pivots, double *tau,
             double *work, const int *work_size, int *info);
void dtrsm_(const char *side, const char *triangle, const char *transpose, const char *diagonal,
            const int *m, const int *n, const double *alpha, const double *a, const int *lda,
            double *b, const int *ldb);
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

HostMatrix operator*(const HostMatrix &a, const HostMatrix &b)
{
  const int m = a.n_rows(), k = a.n_columns(), n = b.n_columns();
  const double one = 1, zero = 0;
  HostMatrix product(m, n);
  if (m > 0 && k > 0 && n > 0)
    dgemm_("N", "N", &n, &m, &k, &one, &b(0, 0), &n, &a(0, 0), &k, &zero, &product(0, 0), &n);
  return product;
}

ColumnSkeleton find_column_skeleton(HostMatrix transposed, const double tolerance)
{
  const int m = transposed.n_columns(), n = transposed.n_rows(), work_size = 66 * (n + 1);
  std::vector<int> pivots(n);
  std::vector<double> tau(n), work(work_size);
  int info = 0, rank = 0;
  dgeqp3_(&m, &n, &transposed(0, 0), &m, pivots.data(), tau.data(), work.data(), &work_size, &info);
  while (rank < std::min(m, n) &&
         std::abs(transposed(rank, rank)) > tolerance * std::abs(transposed(0, 0)))
    ++rank;

  // With R = (R₁ R₂) in the pivots' order, Z = (I R₁⁻¹R₂).
  const double one = 1;
  if (const int n_others = n - rank; n_others > 0)
    dtrsm_("L", "U", "N", "N", &rank, &n_others, &one, &transposed(0, 0), &m, &transposed(rank, 0),
           &m);
  ColumnSkeleton skeleton = {{}, {rank, n}};
  for (int i = 0; i < rank; ++i) {
    skeleton.columns.push_back(pivots[i] - 1);
    for (int j = 0; j < n; ++j)
      skeleton.interpolation(i, pivots[j] - 1) = j < rank ? i == j : transposed(j, i);
  }
  return skeleton;
}

std::optional<LowRankFactors> interpolate_columns(const HostMatrix &matrix, const double tolerance,
                                                  const int max_rank)
{
  // So many combinations more than the rank show that it is the rank.
  constexpr int margin = 16;
  const int m = matrix.n_rows(), n = matrix.n_columns();
  std::minstd_rand random;
  for (int n_samples = 0; n_samples < max_rank + margin;) {
    n_samples = std::min(n_samples + 96, max_rank + margin);
    HostMatrix signs(n_samples, m), transposed(n, n_samples);
    for (int k = 0; k < n_samples; ++k)
      for (int i = 0; i < m; ++i)
        signs(k, i) = random() >> 30 == 0 ? 1 : -1;
    const HostMatrix samples = signs * matrix;
    for (int k = 0; k < n_samples; ++k)
      for (int j = 0; j < n; ++j)
        transposed(j, k) = samples(k, j);

    ColumnSkeleton skeleton = find_column_skeleton(std::move(transposed), tolerance);
    if (const int rank = skeleton.interpolation.n_rows(); rank + margin <= n_samples) {
      HostMatrix columns(m, rank);
      for (int i = 0; i < m; ++i)
        for (int k = 0; k < rank; ++k)
          columns(i, k) = matrix(i, skeleton.columns[k]);
      return LowRankFactors{std::move(columns), std::move(skeleton.interpolation)};
    }
  }
  return std::nullopt;
}

/// x −= factor × y, and the largest |x_j|. The bits of such numbers compare as integers, which
/// vectorizes.
static double subtract_and_measure(double *x, const double factor, const double *y, const int n)
{
  std::int64_t largest = 0;
  for (int j = 0; j < n; ++j) {
    x[j] -= factor * y[j];
    largest = std::max(largest, std::bit_cast<std::int64_t>(std::abs(x[j])));
  }
  return std::bit_cast<double>(largest);
}

std::optional<LowRankFactors> compress(HostMatrix matrix, const std::span<const double> row_bounds,
                                       const std::span<const double> column_bounds,
                                       const int max_rank)
{
  const int m = matrix.n_rows(), n = matrix.n_columns();
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j)
      matrix(i, j) /= row_bounds[i] * column_bounds[j];

  // Rows that have met their bounds drop out.
  std::vector<int> open_rows(m);
  std::iota(open_rows.begin(), open_rows.end(), 0);
  HostMatrix columns(max_rank + 1, m), rows(max_rank + 1, n);
  int rank = 0;
  for (int pivot_column = 0;; ++rank) {
    // One pass subtracts the last cross and finds the next pivot.
    double largest = 0;
    int pivot_row = 0;
    std::erase_if(open_rows, [&](const int i) {
      const double factor =
          rank > 0 ? (columns(rank - 1, i) = matrix(i, pivot_column) / rows(rank - 1, pivot_column))
                   : 0;
      const double size =
          subtract_and_measure(&matrix(i, 0), factor, &rows(std::max(rank - 1, 0), 0), n);
      if (!(size <= largest)) {
        largest = size;
        pivot_row = i;
      }
      return size <= 1;
    });
    if (open_rows.empty())
      break;
    if (rank == max_rank)
      return std::nullopt;
    const double *row = &matrix(pivot_row, 0);
    pivot_column = static_cast<int>(
        std::max_element(row, row + n,
                         [](double a, double b) { return std::abs(a) < std::abs(b); }) -
        row);
    std::copy_n(row, n, &rows(rank, 0));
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
