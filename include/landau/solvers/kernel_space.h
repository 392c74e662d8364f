#pragma once

#include <landau/base/team_work.h>

namespace Landau
{
/// The vector space of krylov.h for a solve inside one kernel, with a system in each lane of a
/// team.
template <class Team>
struct KernelSpace
{
  using Scalar = Pack;
  using Vector = Lanes<double>;

  LANDAU_INLINE Vector work(const int i) const { return vectors[first_vector + i]; }
  LANDAU_INLINE static Scalar constant(const double x) { return broadcast(x); }
  LANDAU_INLINE bool any(const Mask mask) const { return team.any(mask); }

  LANDAU_INLINE Scalar dot(const Vector &a, const Vector &b) const
  {
    return team.sum(n_rows, [&](const int i) { return a[i] * b[i]; });
  }

  LANDAU_INLINE Scalar inner(const Vector &a, const Vector &b) const
  {
    return weights ? team.sum(n_rows, [&](const int i) { return weight(i) * a[i] * b[i]; })
                   : dot(a, b);
  }

  LANDAU_INLINE void update(const Vector y, const Scalar beta, const Scalar alpha,
                            const Vector x) const
  {
    team.fill(y, n_rows, [&](const int i) { return beta * y[i] + alpha * x[i]; });
  }

  LANDAU_INLINE void assign(const Vector y, const Scalar alpha, const Vector x) const
  {
    team.fill(y, n_rows, [&](const int i) { return alpha * x[i]; });
  }

  LANDAU_INLINE auto weight(const int i) const
  {
    if constexpr (Team::rows_per_pack > 1)
      return load(weights + i * lane_width);
    else
      return weights[i];
  }

  const Team &team;
  /// In Packs.
  int n_rows;
  /// Of the inner product, for each row, and padded if rows are lanes; null for 1.
  const double *weights;
  const TeamWork &vectors;
  int first_vector;
};
} // namespace Landau
