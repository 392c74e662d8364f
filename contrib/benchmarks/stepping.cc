// Vertex-steps per second of BatchStepper on the reference cases.

#include "harness.h"

#include <support/cases.h>
#include <support/measures.h>

#include <sys/resource.h>

namespace Landau::Benchmarks
{
namespace
{
Json measure(const Json &options)
{
  Stopwatch stopwatch;
  Testing::ReferenceCase setup = Testing::read_case(options["case"]);
  setup.plasma.corrections = options["corrections"];
  if (options["formulary_logarithms"])
    setup.plasma.coulomb_logarithm.reset();
  const int n_vertices = options["vertices"];
  const std::vector<BiMaxwellian> states = options["wide"]
                                               ? Testing::wide_batch(setup.states, n_vertices)
                                               : Testing::narrow_batch(setup.states, n_vertices);
  BatchStepper stepper(setup.plasma,
                       {.first_rung = options["newton"] ? Rung::newton_krylov : Rung::anderson});
  BatchOperator &op = stepper.get_operator();
  const Batch batch = Testing::initial_batch(op, states);
  op.prepare(batch);
  const double setup_seconds = stopwatch.lap();

  // The first history also builds the shared inverses.
  std::vector<double> rates;
  const double n_steps = 1. * n_vertices * setup.n_steps;
  const double step = setup.step * options["step_factor"].get<double>();
  double n_evaluations = 0, error = 0;
  for (int history = 0; history <= options["repeats"]; ++history) {
    op.initialize(batch, states);
    const std::vector<Moments> before = op.compute_moments(batch);
    n_evaluations = 0;
    stopwatch.lap();
    for (int i = 0; i < setup.n_steps; ++i) {
      const StepReport report = stepper.advance(batch, step, {setup.field});
      report.require_converged();
      for (const VertexReport &vertex : report.vertices)
        n_evaluations += vertex.n_evaluations;
    }
    rates.push_back(n_steps / stopwatch.lap());
    error = Testing::conservation_error(setup.plasma, before, op.compute_moments(batch));
  }
  std::sort(rates.begin() + 1, rates.end());
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  Json figures = {{"rate", rates[rates.size() / 2]},
                  {"first_rate", rates[0]},
                  {"evaluations", n_evaluations / n_steps},
                  {"setup_seconds", setup_seconds},
                  {"peak_host_kilobytes", usage.ru_maxrss}};
  if (setup.field == 0)
    figures["conservation_error"] = error;
  return figures;
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv,
                                 {{"case", "pair"},
                                  {"vertices", 1024},
                                  {"wide", false},
                                  {"corrections", false},
                                  {"formulary_logarithms", false},
                                  {"newton", false},
                                  {"step_factor", 1},
                                  {"repeats", 3}},
                                 Landau::Benchmarks::measure);
}
