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
  using RowValue = typename Team::RowValue;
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
    RowValue n_singular = {};
    if (kind == BatchPreconditioner::jacobi) {
      clear_padding<Team>(work[first_vector], n_rows);
      team.for_each(0, n_rows, [&](const int i) {
        const RowValue diagonal = entry(i, i), zero = {};
        n_singular += diagonal == 0. ? zero + 1 : zero;
        inverse(i, 0) = diagonal == 0. ? zero : 1 / diagonal;
      });
    }
    if (kind == BatchPreconditioner::point_block_jacobi)
      team.for_each(0, round_up(n_rows, block_size) / block_size, [&](const int block) {
        const int first = block * block_size, n = size_of_block(first);
        for (int k = 0; k < n * n; ++k)
          inverse(first + k / n, k % n) = entry(first + k / n, first + k % n);
        for (int lane = 0; lane < systems_per_thread<Team>; ++lane)
          if (!invert(first, n, lane))
            set_lane(n_singular, lane, 1.);
      });
    return team.sum(n_singular + Pack{}) > 0.;
  }

  LANDAU_INLINE void vmult(const Lanes<double> &dst, const Lanes<double> &src) const
  {
    if (kind == BatchPreconditioner::jacobi) {
      const Lanes<double> factors = work[first_vector];
      team.fill(dst, packs_for<Team>(n_rows), [&](const int i) { return factors[i] * src[i]; });
    } else
      apply(dst, src, false);
  }

  LANDAU_INLINE void Tvmult(const Lanes<double> &dst, const Lanes<double> &src) const
  {
    apply(dst, src, true);
  }

  /// Entry @p c of row @p i in its block.
  LANDAU_INLINE RowValue &inverse(const int i, const int c) const
  {
    return Team::row(work[first_vector + c], i);
  }

  LANDAU_INLINE int size_of_block(const int first) const
  {
    return first + block_size <= n_rows ? block_size : n_rows - first;
  }

  /// A singular block becomes zero, so that its system keeps a finite x.
  LANDAU_INLINE bool invert(const int first, const int n, const int lane) const
  {
    const auto a = [&](const int i, const int j) -> double & {
      return reinterpret_cast<double *>(&inverse(first + i, j))[lane];
    };
    const bool is_regular =
        invert_with_pivoting(a, [&](const int i) -> double & { return a(i, block_size); }, n);
    for (int k = 0; k < n * n && !is_regular; ++k)
      a(k / n, k % n) = 0;
    return is_regular;
  }

  LANDAU_INLINE void apply(const Lanes<double> dst, const Lanes<double> src,
                           const bool transpose) const
  {
    team.barrier();
    clear_padding<Team>(dst, n_rows);
    team.for_each(0, n_rows, [&](const int i) {
      RowValue sum = {};
      if (kind == BatchPreconditioner::none)
        sum = Team::row(src, i);
      else if (kind == BatchPreconditioner::shared_inverse) {
        const std::ptrdiff_t row = transpose ? n_rows : 1, column = transpose ? 1 : n_rows;
        sum = sum_in_lanes(
            n_rows, [&](const int j) { return dense[i * row + j * column] * Team::row(src, j); });
      } else
        for (int first = i - i % block_size, j = first; j < first + size_of_block(first); ++j)
          sum += (transpose ? inverse(j, i - first) : inverse(i, j - first)) * Team::row(src, j);
      Team::row(dst, i) = sum;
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
