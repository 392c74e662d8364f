// Systems per second of the batched solvers, on the species blocks M + step × A of a reference
// case.

#include "harness.h"

#include <support/cases.h>

#include <landau/simulation/linearization.h>

#include <map>

namespace Landau::Benchmarks
{
namespace
{
/// For the drivers in contrib/peer. All systems have one pattern.
void write_systems(const std::string &path, Linearization &linearization,
                   const DeviceView<double *> &rhs)
{
  SparseMatrix<double> matrix;
  linearization.assemble(matrix);
  Hdf5File file(path, Hdf5File::Mode::create);
  file.write_array("row_starts", linearization.patterns.of_mesh[0].row_starts);
  file.write_array("columns", linearization.patterns.of_mesh[0].columns);
  file.write_array("values", to_host(matrix.values));
  file.write_array("rhs", to_host(rhs));
  file.close();
}

double mean_iterations(const BatchReport &report)
{
  double sum = 0;
  for (const SystemReport &system : report.systems)
    sum += system.n_iterations;
  return sum / report.systems.size();
}

Json measure(const Json &options)
{
  const Testing::ReferenceCase setup = Testing::read_case(options["case"]);
  const int n_vertices = options["vertices"], n_systems = n_vertices * setup.plasma.n_species();
  BatchOperator op(setup.plasma);
  const Batch batch = Testing::initial_batch(op, Testing::narrow_batch(setup.states, n_vertices));
  const Batch residual = make_batch(setup.plasma, n_vertices);
  const Conditions conditions = {setup.field};
  op.evaluate(residual.f, batch, conditions);
  const DeviceView<double *> b = flatten(residual.f), x("Landau::benchmark", b.size());

  const std::map<std::string, KrylovMethod> methods = {{"bicg", KrylovMethod::bicg},
                                                       {"bicgstab", KrylovMethod::bicgstab},
                                                       {"tfqmr", KrylovMethod::tfqmr},
                                                       {"gmres", KrylovMethod::gmres}};
  BatchSolver solver({.method = methods.at(options["method"])});
  Linearization linearization(op);
  BatchMatrix matrix;
  // Each new linearization makes the matrix-free solver find its diagonal again.
  BatchReport free_report;
  const std::vector<double> seconds = median_seconds_in_turn(
      {[&] { linearization.reinit(batch, {1, setup.step}, conditions); },
       [&] { free_report = linearization.solve_blocks(x, b, solver.control); },
       [&] { linearization.assemble(matrix); }, [&] { matrix.solve(solver, x, b); }});
  const double matrix_free = seconds[1], assembly = seconds[2], stored = seconds[3];
  const BatchReport report = solver.report();
  report.require_converged();
  free_report.require_converged();
  if (const std::string path = options["write"]; !path.empty())
    write_systems(path, linearization, b);

  const int products_per_iteration = solver.control.method == KrylovMethod::gmres ? 1 : 2;
  const double bytes = 8. * linearization.patterns.n_entries * n_vertices *
                       (products_per_iteration * mean_iterations(report) + 1);
  return {{"systems", n_systems},
          {"stored", std::round(n_systems / stored)},
          {"with_assembly", std::round(n_systems / (stored + assembly))},
          {"matrix_free", std::round(n_systems / matrix_free)},
          {"iterations", mean_iterations(report)},
          {"matrix_free_iterations", mean_iterations(free_report)},
          {"gigabytes_per_second", 1e-9 * bytes / stored}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(
      argc, argv, {{"case", "pair"}, {"vertices", 512}, {"method", "bicgstab"}, {"write", ""}},
      Landau::Benchmarks::measure);
}
