// step-1: a warm, drifting beam of deuterons relaxes in a tritium plasma.
// doc/intro.dox derives the method, and doc/results.dox shows the output.

#include <landau/mesh/collision_operator.h>
#include <landau/physics/constants.h>

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/base/timer.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/numerics/data_out.h>

#include <fstream>
#include <iomanip>
#include <iostream>

namespace Step1
{
using namespace dealii;
namespace Constants = Landau::Constants;

// A length of 1 on the mesh is 300 km/s for both species, about their final thermal speed.
constexpr double velocity_unit = 3e5;
constexpr double beam_speed = 1.5 * velocity_unit;

const std::vector<Landau::MeshSpecies> species = {
    {.name = "D", .mass = 3.3435837724e-27, .charge = 1, .velocity_unit = velocity_unit},
    {.name = "T", .mass = 5.0073567446e-27, .charge = 1, .velocity_unit = velocity_unit}};

// Densities are in m⁻³, temperatures in eV and times in s.
const std::vector<Landau::BiMaxwellian> initial_states = {
    {.density = 2e19,
     .parallel_temperature = 400,
     .perpendicular_temperature = 400,
     .drift = beam_speed},
    {.density = 8e19, .parallel_temperature = 2000, .perpendicular_temperature = 2000}};

constexpr double first_step = 1e-4;
constexpr unsigned int n_steps = 12;

template <int dim>
class BeamRelaxation
{
public:
  void run();

private:
  void make_grid();
  void setup_system();
  void solve(double step);
  void output_results(unsigned int step_number, double time);
  void check_results(const std::vector<Landau::Moments> &initial) const;

  const MPI_Comm communicator = MPI_COMM_WORLD;
  parallel::distributed::Triangulation<dim> triangulation{communicator};
  const FE_Q<dim> fe{3};
  const MappingQ<dim> mapping{1};
  DoFHandler<dim> dof_handler{triangulation};
  AffineConstraints<double> constraints;

  Landau::CollisionOperator<dim> collisions;
  LinearAlgebra::distributed::BlockVector<double> f;

  std::vector<std::pair<double, std::string>> times_and_files;
  ConditionalOStream pcout{std::cout, Utilities::MPI::this_mpi_process(communicator) == 0};
  TimerOutput timer{communicator, pcout, TimerOutput::never, TimerOutput::wall_times};
};

// The coordinates are (v_⊥, v_z). The beam is narrow, so we refine around it, off the origin.
template <int dim>
void BeamRelaxation<dim>::make_grid()
{
  const TimerOutput::Scope scope(timer, "Make grid");
  GridGenerator::subdivided_hyper_rectangle(triangulation, {1, 2}, {0, -6}, {6, 6});
  triangulation.refine_global(2);

  const Point<dim> beam(0, beam_speed / velocity_unit);
  for (const double radius : {4., 1.5}) {
    for (const auto &cell : triangulation.active_cell_iterators())
      if (cell->is_locally_owned() && cell->center().distance(beam) < radius)
        cell->set_refine_flag();
    triangulation.execute_coarsening_and_refinement();
  }
}

// No flux crosses the boundary. That is a natural condition, so only hanging nodes are constrained.
template <int dim>
void BeamRelaxation<dim>::setup_system()
{
  const TimerOutput::Scope scope(timer, "Set up");
  dof_handler.distribute_dofs(fe);
  constraints.reinit(DoFTools::extract_locally_relevant_dofs(dof_handler));
  DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  constraints.close();

  collisions.reinit(mapping, dof_handler, constraints, QGauss<dim>(fe.degree + 1), species);
  collisions.initialize_dof_vector(f);
  collisions.set_maxwellians(f, initial_states);

  pcout << triangulation.n_global_active_cells() << " cells, " << dof_handler.n_dofs()
        << " degrees of freedom for each species\n\n";
}

// One backward Euler step. It returns a converged solution or throws.
template <int dim>
void BeamRelaxation<dim>::solve(const double step)
{
  const TimerOutput::Scope scope(timer, "Solve");
  collisions.advance(f, step);
}

template <int dim>
void BeamRelaxation<dim>::output_results(const unsigned int step_number, const double time)
{
  const TimerOutput::Scope scope(timer, "Output");
  const std::vector<Landau::Moments> moments = collisions.compute_moments(f);
  DataOut<dim> data_out;

  pcout << std::fixed << std::setprecision(1) << std::setw(7) << 1e3 * time << " ms";
  for (unsigned int a = 0; a < species.size(); ++a) {
    const Landau::BiMaxwellian state = moments[a].bi_maxwellian(species[a].mass);
    pcout << "   " << species[a].name << ':' << std::setw(7) << state.temperature() << " eV"
          << std::setw(7) << 1e-3 * state.drift << " km/s";
    data_out.add_data_vector(dof_handler, f.block(a), "f_" + species[a].name);
  }
  pcout << std::endl;

  data_out.build_patches(mapping, fe.degree);
  times_and_files.emplace_back(
      time, data_out.write_vtu_with_pvtu_record("./", "solution", step_number, communicator, 2));
  if (pcout.is_active()) {
    std::ofstream index("solution.pvd");
    DataOutBase::write_pvd_record(index, times_and_files);
  }
}

// Collisions end in one Maxwellian. The initial momentum and energy fix its drift and temperature.
template <int dim>
void BeamRelaxation<dim>::check_results(const std::vector<Landau::Moments> &initial) const
{
  double density = 0, mass_density = 0, momentum = 0, energy = 0;
  for (unsigned int a = 0; a < species.size(); ++a) {
    density += initial[a].density;
    mass_density += initial[a].density * species[a].mass;
    momentum += initial[a].momentum;
    energy += initial[a].energy();
  }
  const double drift = momentum / mass_density;
  const double temperature =
      (2 * energy - momentum * drift) / (3 * density * Constants::electron_volt);
  pcout << "\nEquilibrium: " << temperature << " eV, " << 1e-3 * drift << " km/s\n";

  const std::vector<Landau::Moments> moments = collisions.compute_moments(f);
  for (unsigned int a = 0; a < species.size(); ++a) {
    const Landau::BiMaxwellian state = moments[a].bi_maxwellian(species[a].mass);
    AssertThrow(std::abs(state.temperature() / temperature - 1) < 1e-6 &&
                    std::abs(state.drift / drift - 1) < 1e-6,
                ExcMessage(species[a].name + " has not reached the equilibrium."));
  }
}

template <int dim>
void BeamRelaxation<dim>::run()
{
  make_grid();
  setup_system();
  const std::vector<Landau::Moments> initial = collisions.compute_moments(f);

  // The method is stable for any step, so the steps can double as the plasma settles.
  double time = 0;
  output_results(0, time);
  for (unsigned int step_number = 1; step_number <= n_steps; ++step_number) {
    const double step = time + first_step;
    solve(step);
    time += step;
    output_results(step_number, time);
  }

  check_results(initial);
  timer.print_summary();
}
} // namespace Step1

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Step1::BeamRelaxation<2>().run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << "Error: " << error.what() << std::endl;
  return 1;
}
