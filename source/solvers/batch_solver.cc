#include <landau/solvers/batch_solver.h>

namespace Landau
{
void BatchSolver::validate(const bool has_transpose, const bool has_entries,
                           const bool has_inverse) const
{
  const KrylovControl &krylov = control.krylov;
  require(krylov.tolerance >= 0, "The tolerance is ", krylov.tolerance,
          "; it must not be negative.");
  require(krylov.max_iterations >= 0, "The iteration limit is ", krylov.max_iterations,
          "; it must not be negative.");
  require(krylov.restart >= 1 && krylov.restart <= KrylovControl::max_restart,
          "The restart length is ", krylov.restart, "; it must be 1 to ",
          KrylovControl::max_restart, ".");
  require(control.block_size >= 1, "The block size is ", control.block_size,
          "; it must be positive.");
  require(has_transpose || control.method != KrylovMethod::bicg,
          "BiCG needs an operator with Tvmult().");
  if (control.preconditioner == BatchPreconditioner::shared_inverse)
    require(has_inverse, "This preconditioner needs an operator with shared_inverse().");
  else if (control.preconditioner != BatchPreconditioner::none)
    require(has_entries, "Jacobi's preconditioners need an operator with entry().");
}

void BatchSolver::require_sizes(const std::size_t expected, const std::size_t first,
                                const std::size_t second)
{
  require(first == expected && second == expected, "The systems have ", expected,
          " rows in all, but the vectors have ", first, " and ", second, ".");
}

BatchReport BatchSolver::report() const
{
  const std::vector<double> all = to_host(DeviceView<double *>(records, n_systems * record_size));
  BatchReport report = {std::vector<SystemReport>(n_systems)};
  for (std::size_t i = 0; i < n_systems; ++i) {
    const double *record = &all[i * record_size];
    const double scale = record[3] > 0 ? 1 / record[3] : 1;
    SystemReport &system = report.systems[i];
    system = {static_cast<Status>(static_cast<int>(record[0])), static_cast<int>(record[1]),
              record[2] * scale};
    if (record_size > n_outcomes) {
      for (int k = 0; k < system.n_iterations; ++k)
        system.history.push_back(record[n_outcomes + k] * scale);
      system.history.push_back(system.residual);
    }
  }
  return report;
}
} // namespace Landau
