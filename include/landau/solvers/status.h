#pragma once

namespace Landau
{
/// Where the solve of one system stands.
enum class Status
{
  running,
  converged,
  iteration_limit,
  diverged,
  breakdown,
  not_finite
};

/// A status as kernels hold it, in the lanes of a number.
constexpr double code(const Status status)
{
  return static_cast<int>(status);
}

enum class KrylovMethod
{
  cg,
  bicg,
  bicgstab,
  tfqmr,
  gmres,
  /// GMRES for a preconditioner that changes from one call to the next.
  fgmres
};

/// The nonlinear solvers, from the fastest to the most robust.
enum class Rung
{
  anderson,
  newton_krylov,
  continuation
};

/// A phrase that completes "the solver ...".
constexpr const char *describe(const Status status)
{
  switch (status) {
  case Status::running:
    return "is still running";
  case Status::converged:
    return "converged";
  case Status::iteration_limit:
    return "reached its iteration limit";
  case Status::diverged:
    return "diverged";
  case Status::breakdown:
    return "broke down";
  default:
    return "met a value that is not finite";
  }
}
} // namespace Landau
