// Vertex-steps per second of a prepared case with a given step, in the program's loop and through
// Collider.

#include "harness.h"

#include <landau/simulation/checkpoint.h>
#include <landau/simulation/collider.h>
#include <landau/simulation/simulation.h>

#include <sstream>

namespace Landau::Benchmarks
{
namespace
{
Json measure(const Json &options)
{
  Case setup = Checkpoint::read_case(options["case"].get<std::string>());
  require(setup.settings.time.step.has_value(), "The case needs a Step.");
  const int n_vertices = setup.settings.n_vertices = options["vertices"];
  setup.settings.output = {.step_interval = 0, .checkpoint = false};
  std::ostringstream log;
  const Summary summary = Simulation(setup, log).run();

  Collider collider(setup);
  std::vector<double> f(std::size_t{1} * n_vertices * collider.plasma().n_unknowns());
  const Collider::Vertices vertices = {n_vertices, f.data()};
  collider.initialize(vertices, setup.settings.initial_states({0, n_vertices}));
  const Stopwatch stopwatch;
  for (int step = 0; step < summary.n_steps; ++step)
    for (const Collider::Outcome outcome : collider.advance(vertices, *setup.settings.time.step))
      require(outcome == Collider::Outcome::advanced, "A vertex has failed.");
  return {{"program", summary.vertex_steps_per_second()},
          {"collider", 1. * n_vertices * summary.n_steps / stopwatch.seconds()}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv, {{"case", "pair.h5"}, {"vertices", 1024}},
                                 Landau::Benchmarks::measure);
}
