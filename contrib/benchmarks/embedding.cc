// Vertex-steps per second of a prepared case with a given step: in the program's loop, through
// Collider and through the C interface. Also the microseconds for a vertex's checkpoint, and for
// the transfers of one species. The run's files go beside the case.

#include "harness.h"

#include <landau/landau.h>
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

/// Writing and reading the state of @p setup's vertices.
Json time_checkpoints(const Case &setup, const std::filesystem::path &path)
{
  Batch batch = make_batch(setup.plasma, setup.settings.n_vertices);
  batch.ledger = make_ledger(setup.plasma, batch.n_vertices());
  const std::vector<double> seconds =
      median_seconds_in_turn({[&] { Checkpoint::write(path, setup, batch, {}, Communicator()); },
                              [&] { Checkpoint::read_state(path, batch); }});
  return {{"write", 1e6 * seconds[0] / batch.n_vertices()},
          {"read", 1e6 * seconds[1] / batch.n_vertices()}};
}

Json measure(const Json &options)
{
  const std::filesystem::path path = options["case"].get<std::string>();
  Case setup = Checkpoint::read_case(path);
  require(setup.settings.time.step.has_value(), "The case needs a Step.");
  const double step = *setup.settings.time.step;
  const int n_vertices = setup.settings.n_vertices = options["vertices"];
  setup.settings.output = {
      .directory = path.parent_path() / "output", .step_interval = 0, .checkpoint = false};

  Collider collider(setup);
  landau_collider *handle = nullptr;
  require(landau_create(&handle, path.c_str()) == 0, "The C interface cannot read the case.");
  const std::unique_ptr<landau_collider, void (*)(landau_collider *)> cleanup(handle,
                                                                              landau_destroy);
  std::vector<double> f(std::size_t{1} * n_vertices * collider.plasma().n_unknowns());
  const Collider::Vertices vertices = {n_vertices, f.data()};
  const landau_vertices c_vertices = {n_vertices, f.data()};
  std::vector<int> outcomes(n_vertices);

  // The three take turns, and each shows its fastest history.
  double program = 0, cpp = 0, c = 0;
  for (int round = 0; round < 5; ++round) {
    std::ostringstream log;
    const Summary summary = Simulation(setup, log).run();
    program = std::max(program, summary.vertex_steps_per_second());
    const auto rate_of = [&](const auto &advance) {
      collider.initialize(vertices, setup.settings.initial_states({0, n_vertices}));
      const Stopwatch stopwatch;
      for (int i = 0; i < summary.n_steps; ++i)
        require(advance(), "A vertex has failed.");
      return 1. * n_vertices * summary.n_steps / stopwatch.seconds();
    };
    cpp = std::max(cpp, rate_of([&] {
                     return std::ranges::count(collider.advance(vertices, step),
                                               Collider::Outcome::advanced) == n_vertices;
                   }));
    c = std::max(c, rate_of([&] {
                   return landau_advance(handle, &c_vertices, step, outcomes.data()) == 0 &&
                          std::ranges::count(outcomes, int{LANDAU_ADVANCED}) == n_vertices;
                 }));
  }
  return {{"program", program},
          {"collider", cpp},
          {"c", c},
          {"checkpoint", time_checkpoints(setup, path.parent_path() / "output/checkpoint.h5")},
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
