// Vertex-steps per second of a prepared case with a given step, in the program's loop and through
// Collider, and the microseconds of its transfers for one species at one vertex.

#include "harness.h"

#include <landau/simulation/checkpoint.h>
#include <landau/simulation/host_transfer.h>
#include <landau/simulation/simulation.h>

#include <random>
#include <sstream>

namespace Landau::Benchmarks
{
namespace
{
/// There and back for species 0, whose nodes hold @p f. Each call has a new scale, as vertices do.
Json time_transfers(const Collider &collider, const std::span<const double> f)
{
  HostTransfer transfer(collider, 0);
  const double radius = collider.nodes(0).back().norm() / 2;
  std::mt19937 random(0);
  std::normal_distribution<double> normal(0, radius / 4);
  std::vector<Velocity> particles(10'000);
  for (Velocity &v : particles)
    v = {{normal(random), normal(random), normal(random)}};
  const UniformGrid grid = {32, 16, radius, radius};
  std::vector<double> nodes(f.size()), values(grid.n_parallel * grid.n_across, 1),
      weights(particles.size(), 1);
  const std::vector<double> change(f.size(), 1e-40);
  double scale = 1;
  const double on_grid = median_seconds([&] {
    transfer.from_grid(nodes, values, grid, scale += 1e-9);
    transfer.add_to_grid(values, change, grid, scale);
  });
  const double on_particles = median_seconds([&] {
    transfer.from_particles(nodes, particles, weights);
    transfer.add_to_particles(weights, particles, f, change);
  });
  return {{"grid", 1e6 * on_grid}, {"particles", 1e6 * on_particles}};
}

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
          {"collider", 1. * n_vertices * summary.n_steps / stopwatch.seconds()},
          {"transfers",
           time_transfers(collider, std::span(f).first(collider.plasma().first_unknown(1)))}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv, {{"case", "pair.h5"}, {"vertices", 1024}},
                                 Landau::Benchmarks::measure);
}
