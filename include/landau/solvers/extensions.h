#pragma once

#include <landau/matrix_free/sparse_matrix.h>
#include <landau/solvers/krylov_monitor.h>

#include <functional>
#include <memory>

/// @file
/// Where the solvers of another library can take the place of ours. The trilinos layer has one of
/// each.

namespace Landau
{
/// dst = A src, on a process's share of two vectors.
using LinearMap =
    std::function<void(const DeviceView<double *> &dst, const DeviceView<const double *> &src)>;

class DirectSolver
{
public:
  virtual ~DirectSolver() = default;

  /// Throws an Error if the matrix is singular.
  virtual void factorize(const SparseMatrix<double> &matrix) = 0;

  virtual void solve(const DeviceView<double *> &x, const DeviceView<const double *> &b) const = 0;
};

using DirectSolverMaker = std::function<std::shared_ptr<DirectSolver>()>;

class FlexibleKrylovSolver
{
public:
  virtual ~FlexibleKrylovSolver() = default;

  /// Solves one system from x = 0 with a preconditioner that may vary, and returns the iterations.
  /// The caller judges the result.
  virtual int solve(const LinearMap &matrix, const LinearMap &preconditioner,
                    const DeviceView<double *> &x, const DeviceView<const double *> &b,
                    const KrylovControl &control) = 0;
};

struct SolverExtensions
{
  /// Makes solvers that invert the species blocks in the accelerated iteration, in place of the
  /// shared inverses.
  DirectSolverMaker block_factorization;
  /// Finds Newton's updates, in place of our flexible GMRES.
  std::shared_ptr<FlexibleKrylovSolver> newton_solver;
};
} // namespace Landau
