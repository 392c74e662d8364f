#include <landau/base/pack_team.h>
#include <landau/solvers/newton_system.h>
#include <landau/solvers/solver_ladder.h>

namespace Landau
{
namespace
{
constexpr int max_anderson_iterations = 80;

/// Between exact residuals, single precision errs by 1e-7 of the way d that the iterate has come.
/// If errors shrink by ρ, that moves the root by 1e-7 d ρ, and convergence needs d ρ⁴ ≤ tolerance.
constexpr int exact_interval = 5;
constexpr double least_rounded_tolerance = 1e-10;

constexpr int max_newton_iterations = 20;
constexpr double continuation_tolerance = 1e-2;
constexpr int max_continuation_stages = 20;

void start(const SolverLadder::Result result, const Columns &columns)
{
  for_each_index(
      "Landau::SolverLadder::start", columns.count, KOKKOS_LAMBDA(const int vertex) {
        result.status(0, vertex) = static_cast<int>(Status::running);
        result.n_evaluations(0, vertex) = 0;
      });
}

void restart_converged(const Rows<int> status, const Columns &columns)
{
  for_each_index(
      "Landau::SolverLadder::restart_converged", columns.count, KOKKOS_LAMBDA(const int vertex) {
        if (status(0, vertex) == code(Status::converged))
          status(0, vertex) = static_cast<int>(Status::running);
      });
}

/// Weighs each block's residual by 1 / |x|², and zeroes that of the vertices that have stopped.
void prepare_newton_step(const Vector block_weights, const Vector r, const ConstVector x,
                         const Blocks blocks, const Rows<const int> status, const Columns &columns)
{
  for_each_pack(
      "Landau::SolverLadder::prepare_newton_step", columns, blocks.n_blocks,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const Mask is_running = team.lanes(status)[0] == code(Status::running);
        Pack square = {};
        team.for_each(blocks.starts[team.task], blocks.starts[team.task + 1], [&](const int i) {
          square += blocks.row_weights[i] * team.lanes(x)[i] * team.lanes(x)[i];
          team.lanes(r).set(i, select(is_running, team.lanes(r)[i], Pack{}));
        });
        square = team.sum(square);
        if (team.is_leader())
          team.lanes(block_weights).set(team.task, divide_or_zero(broadcast(1), square));
      });
}

void record_linear_solve(const SolverLadder::Result result, const double *n_iterations,
                         const double *failure, const Columns &columns)
{
  for_each_index(
      "Landau::SolverLadder::record_linear_solve", columns.count, KOKKOS_LAMBDA(const int vertex) {
        result.n_evaluations(0, vertex) += static_cast<int>(n_iterations[vertex]);
        if (result.status(0, vertex) == code(Status::running))
          result.status(0, vertex) = static_cast<int>(failure[vertex]);
      });
}
} // namespace

SolverLadder::Result SolverLadder::solve(const Rung rung, NonlinearProblem &problem, const Vector x,
                                         const Columns &columns, const double tolerance)
{
  const Blocks blocks = problem.blocks();
  result.status = progress.rows(2, columns);
  result.n_evaluations = result.status.from(1);
  residual = vectors.rows(blocks.n_rows + blocks.n_blocks, columns);
  start(result, columns);

  if (rung == Rung::anderson)
    solve_anderson(problem, x, columns, tolerance);
  else if (rung == Rung::newton_krylov)
    solve_newton(problem, x, columns, tolerance, newton_solver.get());
  else
    solve_by_continuation(problem, x, columns, tolerance);

  // Mixing in single precision leaves a defect in proportion to the last step.
  const Vector z = residual;
  assign(z, blocks.n_rows, columns);
  problem.restore_invariants(z, x, columns);
  add(x, blocks.n_rows, columns, z, -1);
  problem.reject_spurious_roots(result.status, x, columns);
  return result;
}

void SolverLadder::solve_anderson(NonlinearProblem &problem, const Vector x, const Columns &columns,
                                  const double tolerance)
{
  int count = 0;
  const auto correction = [&](const Vector z, const ConstVector iterate, const Columns &running) {
    const bool is_rounded = count++ % exact_interval != 0 && tolerance >= least_rounded_tolerance;
    problem.compute_residual(residual, iterate, running,
                             is_rounded ? Precision::single : Precision::full);
    problem.estimate_correction(z, residual, iterate, running);
  };
  iteration.solve(correction, problem.blocks(), x, result.status, result.n_evaluations, columns,
                  {tolerance, max_anderson_iterations, AndersonIteration::max_depth});
}

void SolverLadder::solve_newton(NonlinearProblem &problem, const Vector x, const Columns &columns,
                                const double tolerance, FlexibleKrylovSolver *solver)
{
  const Blocks blocks = problem.blocks();
  const Vector block_weights = residual.from(blocks.n_rows);
  const auto correction = [&](const Vector z, const ConstVector iterate, const Columns &running) {
    problem.compute_residual(residual, iterate, running, Precision::full);
    prepare_newton_step(block_weights, residual, iterate, blocks, result.status, running);
    const NewtonSystem system(problem, block_weights, running, space);
    const NewtonSystem::Outcome outcome =
        solver ? system.solve(z, residual, *solver) : system.solve(z, residual);

    std::vector<double> record = outcome.n_products.values;
    record.insert(record.end(), outcome.failure.values.begin(), outcome.failure.values.end());
    const double *uploaded = scalars.upload(record);
    record_linear_solve(result, uploaded, uploaded + running.count, running);
    problem.restore_invariants(z, iterate, running);
  };
  iteration.solve(correction, blocks, x, result.status, result.n_evaluations, columns,
                  {tolerance, max_newton_iterations, 0});
}

void SolverLadder::solve_by_continuation(NonlinearProblem &problem, const Vector x,
                                         const Columns &columns, const double tolerance)
{
  const double stiffness = problem.stiffness(columns);
  int n_stages = 1;
  while (n_stages < max_continuation_stages && std::ldexp(1., 2 * n_stages) < stiffness)
    ++n_stages;
  for (int stage = n_stages; stage >= 0; --stage) {
    restart_converged(result.status, columns);
    problem.scale_down(std::ldexp(1., -2 * stage), x, columns);
    solve_newton(problem, x, columns, stage > 0 ? continuation_tolerance : tolerance, nullptr);
  }
}
} // namespace Landau
