#pragma once

#include <landau/base/invert.h>
#include <landau/base/team_work.h>

namespace Landau
{
enum class BatchPreconditioner
{
  none,
  jacobi,
  /// The inverses of the diagonal blocks of BatchControl::block_size rows. The last may be smaller.
  point_block_jacobi,
  /// One dense matrix for many like systems.
  shared_inverse
};

/// The preconditioner of a team's systems, inside a kernel. Jacobi's inverses live in work vectors:
/// entry c of a row of its block is in vector first_vector + c.
template <class Team>
struct TeamPreconditioner
{
  static constexpr bool has_transpose = true;

  static int n_work_vectors(const BatchPreconditioner kind, const int block_size)
  {
    return kind == BatchPreconditioner::point_block_jacobi ? block_size + 1
                                                           : kind == BatchPreconditioner::jacobi;
  }

  /// Takes what it needs from entry(row, column), and returns the lanes in which that is singular.
  template <class Entry>
  LANDAU_INLINE Mask initialize(const Entry &entry) const
  {
    Pack n_singular = {};
    if (kind == BatchPreconditioner::jacobi)
      team.for_each(0, n_rows, [&](const int i) {
        const Pack diagonal = entry(i, i);
        n_singular += select(diagonal == 0., broadcast(1), Pack{});
        work[first_vector].set(i, select(diagonal == 0., Pack{}, 1 / diagonal));
      });
    if (kind == BatchPreconditioner::point_block_jacobi)
      team.for_each(0, round_up(n_rows, block_size) / block_size, [&](const int block) {
        const int first = block * block_size, n = size_of_block(first);
        for (int k = 0; k < n * n; ++k)
          work[first_vector + k % n].set(first + k / n, entry(first + k / n, first + k % n));
        n_singular += make_simd([&](const int lane) { return invert(first, n, lane) ? 0 : 1; });
      });
    return team.sum(n_singular) > 0.;
  }

  LANDAU_INLINE void vmult(const Lanes<double> &dst, const Lanes<double> &src) const
  {
    if (kind == BatchPreconditioner::jacobi) {
      const Lanes<double> inverse = work[first_vector];
      team.for_each(0, n_rows, [&](const int i) { dst.set(i, inverse[i] * src[i]); });
    } else
      apply(dst, src, false);
  }

  LANDAU_INLINE void Tvmult(const Lanes<double> &dst, const Lanes<double> &src) const
  {
    apply(dst, src, true);
  }

  LANDAU_INLINE int size_of_block(const int first) const
  {
    return first + block_size <= n_rows ? block_size : n_rows - first;
  }

  /// A singular block becomes zero, so that its system keeps a finite x.
  LANDAU_INLINE bool invert(const int first, const int n, const int lane) const
  {
    const auto a = [&](const int i, const int j) -> double & {
      return work[first_vector + j].address(first + i)[lane];
    };
    const bool is_regular = invert_with_pivoting(
        a, [&](const int i) -> double & { return a(i, block_size); }, n);
    for (int k = 0; k < n * n && !is_regular; ++k)
      a(k / n, k % n) = 0;
    return is_regular;
  }

  LANDAU_INLINE void apply(const Lanes<double> dst, const Lanes<double> src,
                           const bool transpose) const
  {
    team.barrier();
    team.for_each(0, n_rows, [&](const int i) {
      Pack sum = {};
      if (kind == BatchPreconditioner::none)
        sum = src[i];
      else if (kind == BatchPreconditioner::shared_inverse) {
        const std::ptrdiff_t row = transpose ? n_rows : 1, column = transpose ? 1 : n_rows;
        sum =
            sum_in_lanes(n_rows, [&](const int j) { return dense[i * row + j * column] * src[j]; });
      } else
        for (int first = i - i % block_size, j = first; j < first + size_of_block(first); ++j)
          sum +=
              (transpose ? work[first_vector + i - first][j] : work[first_vector + j - first][i]) *
              src[j];
      dst.set(i, sum);
    });
    team.barrier();
  }

  const Team &team;
  BatchPreconditioner kind;
  /// The block size is 1 for Jacobi.
  int n_rows, block_size;
  const TeamWork &work;
  int first_vector;
  /// The shared inverse, by columns.
  const double *dense;
};
} // namespace Landau
