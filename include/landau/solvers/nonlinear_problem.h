#pragma once

#include <landau/base/rows.h>

namespace Landau
{
/// The rows of a system, in blocks whose errors are judged apart.
struct Blocks
{
  int n_rows = 0;
  int n_blocks = 0;
  /// n_blocks + 1 row numbers, in device memory.
  const int *starts = nullptr;
  /// The diagonal of the mass matrix, which defines the norms, in device memory.
  const double *row_weights = nullptr;
};

/// Equations r(x) = 0 for each vertex of a tile, with linear invariants that the solution
/// satisfies.
///
/// Corrections z are subtracted: the next iterate is x − z. Every call gives the columns that are
/// still in use.
class NonlinearProblem
{
public:
  virtual ~NonlinearProblem() = default;

  virtual Blocks blocks() const = 0;

  /// Also makes @p x the point of linearization for the calls below. The @p precision is that of
  /// the change since the last call.
  virtual void compute_residual(Vector r, ConstVector x, const Columns &columns,
                                Precision precision) = 0;

  /// A cheap, fixed and linear z ≈ J⁻¹ r, such that x − z satisfies the invariants.
  virtual void estimate_correction(Vector z, ConstVector r, ConstVector x,
                                   const Columns &columns) = 0;

  /// Changes @p z slightly so that x − z satisfies the invariants.
  virtual void restore_invariants(Vector z, ConstVector x, const Columns &columns) = 0;

  /// Precision::single is enough.
  virtual void apply_jacobian(Vector dst, ConstVector src, const Columns &columns) = 0;

  /// Precedes the calls of precondition() at one point of linearization.
  virtual void update_preconditioner(const Columns &columns) = 0;

  /// dst ≈ J⁻¹ src. It may be an iteration itself.
  virtual void precondition(Vector dst, ConstVector src, const Columns &columns) = 0;

  /// The factor by which the problem must be scaled down to become nearly linear.
  virtual double stiffness(const Columns &columns) = 0;

  /// Scales the problem by @p fraction ≤ 1, to be solved from @p guess.
  virtual void scale_down(double fraction, ConstVector guess, const Columns &columns) = 0;

  /// Gives Status::diverged to the roots that are no solutions.
  virtual void reject_spurious_roots(Rows<int> status, ConstVector x, const Columns &columns) = 0;
};
} // namespace Landau
