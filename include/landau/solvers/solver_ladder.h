#pragma once

#include <landau/solvers/anderson.h>
#include <landau/solvers/extensions.h>
#include <landau/solvers/lockstep_space.h>
#include <landau/solvers/status.h>

namespace Landau
{
/// The nonlinear solvers of a tile:
///
/// - Rung::anderson accelerates the problem's cheap estimate of the correction;
/// - Rung::newton_krylov solves for the correction by flexible GMRES on the exact Jacobian;
/// - Rung::continuation leads Newton's method through problems scaled by 4^−k, …, 1/4, 1.
///
/// The caller hands the vertices that fail on one rung to the next.
class SolverLadder
{
public:
  /// One row each.
  struct Result
  {
    Rows<int> status;
    Rows<int> n_evaluations;
  };

  /// With a @p newton_solver, Rung::newton_krylov hands it the linear systems of a tile as one.
  explicit SolverLadder(std::shared_ptr<FlexibleKrylovSolver> newton_solver = {})
      : newton_solver(std::move(newton_solver))
  {
  }

  /// Solves from the guess in @p x. The result lasts until the next call.
  Result solve(Rung rung, NonlinearProblem &problem, Vector x, const Columns &columns,
               double tolerance);

private:
  void solve_anderson(NonlinearProblem &problem, Vector x, const Columns &columns,
                      double tolerance);
  void solve_newton(NonlinearProblem &problem, Vector x, const Columns &columns, double tolerance,
                    FlexibleKrylovSolver *solver);
  void solve_by_continuation(NonlinearProblem &problem, Vector x, const Columns &columns,
                             double tolerance);

  std::shared_ptr<FlexibleKrylovSolver> newton_solver;
  Result result;
  Vector residual;
  AndersonIteration iteration;
  LockstepSpace space;
  Workspace<int> progress{"Landau::SolverLadder::progress"};
  Workspace<double> vectors{"Landau::SolverLadder::vectors"};
  Workspace<double> scalars{"Landau::SolverLadder::scalars"};
};
} // namespace Landau
