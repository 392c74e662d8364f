// step-5: impurities quench a plasma that carries a current, and its hot tail runs away.
// doc/intro.dox explains the physics, and doc/results.dox shows the output.

#include <landau/mesh/velocity_grids.h>
#include <landau/physics/diagnostics.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/simulation.h>
#include <landau/trilinos/solvers.h>

#include <deal.II/base/mpi.h>

#include <format>
#include <iostream>
#include <sstream>

namespace Step5
{
using namespace Landau;

constexpr double density = 2e19, hot = 2000, cold = 40;
constexpr double neon_density = 4e19, neon_charge = 4, quench_time = 1e-4;

// Cold particles that arrive at a steady rate from the start.
SourceSettings cold_source(const double amount)
{
  return {{"cold", amount / quench_time, cold, cold}, 0, quench_time};
}

Settings make_settings()
{
  SpeciesSettings electrons = {{"e", density, hot, hot}, Constants::electron_mass, -1};
  electrons.sources = {cold_source(neon_charge * neon_density)};
  electrons.outflow_speed = 5 * std::sqrt(hot * Constants::electron_volt / electrons.mass);

  SpeciesSettings neon = {
      {"Ne", 1e-3 * neon_density, cold, cold}, 20.18 * Constants::atomic_mass_unit, neon_charge};
  neon.sources = {cold_source(neon_density)};

  return {.species = {electrons, neon},
          .current_density = 1e7,
          .backgrounds = {{"D", 3.3435837724e-27, 1, density}},
          .time = {.end = 4e-4, .tolerance = 1e-7, .accuracy = 1e-2},
          .output = {.directory = "quench",
                     .observation_interval = 0,
                     .checkpoint = false,
                     .times = {1e-5, 2e-5, 5e-5, 1e-4, 2e-4}}};
}

// An observer is called at the output times, and may ask the simulation about its state.
struct Reporter : Observer
{
  explicit Reporter(const Simulation &simulation) : simulation(simulation) {}

  void observe(const Clock &clock, int, std::span<const double>, std::span<const double>) override
  {
    last = simulation.compute_diagnostics()[0];
    std::cout << std::format("{:8.1e} {:8.3f} {:10.2e} {:14.2e} {:15.1e}\n", clock.time,
                             last.electric_field, last.current, last.runaway_density / density,
                             last.negative_share);
  }

  void finish() override {}

  const Simulation &simulation;
  Diagnostics last = {};
};

void run()
{
  std::ostringstream log;
  Simulation simulation(make_case(make_settings(), [](auto) { return make_default_mesh(3); }), log,
                        {}, {}, {Trilinos::make_amesos_solver}, make_refined_mesh);
  Reporter reporter(simulation);
  std::cout << "   t (s)  E (V/m)  J (A/m^2)  runaway share  negative share\n";
  const Summary summary = simulation.run(&reporter);
  std::cout << std::format("{} unknowns, {} steps, largest defect of energy {:.0e}\n",
                           simulation.get_case().plasma.n_unknowns(), summary.n_substeps,
                           summary.errors.energy);
  require(summary.errors.energy < 1e-12, "The balance of energy does not close.");
  require(reporter.last.runaway_density > 1e-4 * density, "The hot tail has not run away.");
}
} // namespace Step5

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Landau::require(Landau::Communicator().size() == 1,
                  "This program has one vertex, so run it on one rank.");
  Step5::run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
