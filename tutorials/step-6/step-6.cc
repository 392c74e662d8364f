// step-6: waves drive a current, through a term of our own, at a batch of phase velocities.
// doc/intro.dox explains the physics, and doc/results.dox shows the output.

#include <landau/base/error.h>
#include <landau/mesh/velocity_grids.h>
#include <landau/physics/diagnostics.h>
#include <landau/physics/pointwise_term.h>
#include <landau/physics/terms.h>
#include <landau/simulation/time_integrator.h>

#include <deal.II/base/mpi.h>

#include <format>
#include <iostream>

namespace Step6
{
using namespace Landau;
using namespace Landau::Constants;

constexpr double density = 1e20, temperature = 5000, logarithm = 15;
constexpr int n_vertices = 8;

// The term: quasilinear diffusion along the magnetic field, where electrons keep pace with the
// waves. Each vertex has its own phase velocity.
struct Waves
{
  KOKKOS_FUNCTION double phase_velocity(const int vertex) const
  {
    return (3 + 0.15 * vertex) * thermal_speed;
  }

  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    const double detuning = (p.v_parallel - phase_velocity(p.vertex)) / (0.25 * thermal_speed);
    return {.diffusion_zz = strength * std::exp(-detuning * detuning)};
  }

  double thermal_speed, strength;
};

void run()
{
  const double speed = std::sqrt(temperature * electron_volt / electron_mass);
  const double frequency = 2 * coulomb_strength * logarithm * density /
                           (std::pow(electron_mass, 2) * std::pow(speed, 3));

  // The electrons collide with a fixed Maxwellian, which takes up the heat, and with heavy ions.
  const Plasma plasma = {.species = {{"e", electron_mass, -1}},
                         .grids = {{make_velocity_mesh(3, 12, 0), 7 * speed}},
                         .coulomb_logarithm = logarithm,
                         .collisions = Collisions::test_particle};
  BatchStepper stepper(plasma, {.tolerance = 1e-8, .first_rung = Rung::newton_krylov});
  BatchOperator &op = stepper.get_operator();
  op.add_term(make_background(plasma, {electron_mass, -1, density, temperature}));
  op.add_term(make_background(plasma, {proton_mass, 1, density}));
  const Waves waves = {speed, 0.01 * frequency * speed * speed};
  const std::shared_ptr<Term> term = make_term(waves);
  op.add_term(term);

  const Batch batch = make_batch(plasma, n_vertices);
  op.initialize(batch, std::vector<BiMaxwellian>(n_vertices, {density, temperature, temperature}));
  TimeIntegrator(stepper).advance(batch, 500 / frequency).require_converged();

  // The current over the absorbed power, in units of e/(m v ν), beside its limit for fast waves.
  const std::vector<Diagnostics> found = op.compute_diagnostics(batch);
  const std::vector<Totals> absorbed = op.compute_rates(batch, *term);
  std::cout << "v_phase/v_th   J (A/m^2)   P (W/m^3)    J/P  theory\n";
  for (int i = 0; i < n_vertices; ++i) {
    const double w = waves.phase_velocity(i) / speed, theory = (4 * w * w + 6 + 18. / 4) / 6;
    const double efficiency = -found[i].current / absorbed[i].energy * electron_mass * speed *
                              frequency / elementary_charge;
    std::cout << std::format("{:12.2f} {:11.3e} {:11.3e} {:6.2f} {:7.2f}\n", w, found[i].current,
                             absorbed[i].energy, efficiency, theory);
    require(std::abs(efficiency / theory - 1) < 0.1, "The efficiency is far from theory.");
  }
}
} // namespace Step6

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Step6::run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
