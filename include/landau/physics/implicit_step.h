#pragma once

#include <landau/physics/factorized_blocks.h>
#include <landau/physics/moment_correction.h>
#include <landau/physics/shared_inverses.h>

namespace Landau
{
/// A backward Euler step of a tile: M (F − F_old) + step (A(F) F − S) = 0.
class ImplicitStep : public NonlinearProblem
{
public:
  /// Newton's preconditioner solves the species blocks by @p block_method. The accelerated
  /// iteration inverts them by @p factorization if there is one, and else with shared inverses.
  ImplicitStep(KineticEquation &equation, SharedInverses::Cache &inverses,
               KrylovMethod block_method, const DirectSolverMaker &factorization);

  /// Starts the step of the equation's tile from @p old_state, for the solver on @p rung.
  void reinit(ConstVector old_state, Rung rung);

  Blocks blocks() const override { return equation.discretization.blocks; }
  void compute_residual(Vector r, ConstVector x, const Columns &columns,
                        Precision precision) override;
  void estimate_correction(Vector z, ConstVector r, ConstVector x, const Columns &columns) override;
  void restore_invariants(Vector z, ConstVector x, const Columns &columns) override;
  void apply_jacobian(Vector dst, ConstVector src, const Columns &columns) override;
  void update_preconditioner(const Columns &columns) override;
  void precondition(Vector dst, ConstVector src, const Columns &columns) override;
  double stiffness(const Columns &columns) override;
  void scale_down(double fraction, ConstVector guess, const Columns &columns) override;
  void reject_spurious_roots(Rows<int> status, ConstVector x, const Columns &columns) override;

private:
  void set_fraction(double new_fraction, ConstVector thermal);

  KineticEquation &equation;
  SharedInverses shared_inverses;
  MomentCorrection moment_correction;
  SpeciesBlocks species_blocks;
  BatchSolver block_solver;
  std::optional<FactorizedBlocks> factorized_blocks;
  /// Whether the species blocks are those of some iterate of this problem.
  bool has_blocks = false;

  double fraction = 1;
  Vector old_state, rhs, moments, guess_thermal;
  Workspace<double> storage{"Landau::ImplicitStep::storage"};
};
} // namespace Landau
