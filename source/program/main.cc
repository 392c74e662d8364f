// The program landau: runs a parameter file, prepares it for landau-core, or continues a
// checkpoint.

#include <landau/mesh/velocity_grids.h>
#include <landau/program/parameter_file.h>
#include <landau/program/parameters.h>
#include <landau/program/vtu_series.h>
#include <landau/simulation/checkpoint.h>
#include <landau/simulation/command_line.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/hdf5_file.h>
#include <landau/trilinos/solvers.h>

#include <deal.II/base/mpi.h>

#include <iostream>

namespace
{
using namespace Landau;
using Action = CommandLine::Action;

const char *const help =
    "Usage: landau CASE.prm [OPTION]...\n"
    "       landau FILE.h5 [OPTION]...\n"
    "\n"
    "Advances plasmas under Landau collisions, alone or under mpirun. The input is a\n"
    "parameter file, a prepared case or a checkpoint.\n"
    "\n"
    "  --prepare FILE.h5  Do not run CASE.prm, but store it for landau-core.\n"
    "  --defaults         Print a commented parameter file with all defaults.\n"
    "  --reference        Print a table of all parameters, in Markdown.\n";

void print_information(const Action action)
{
  if (action == Action::help)
    std::cout << help << CommandLine::common_help;
  else if (action == Action::version)
    std::cout << "landau " << LANDAU_VERSION << '\n';
  else if (action == Action::print_defaults)
    ParameterFile::print_defaults(std::cout);
  else
    write_parameter_reference(std::cout);
}

SolverExtensions trilinos_solvers()
{
  return {Trilinos::make_amesos_solver, Trilinos::make_belos_solver()};
}

void run_with_vtu(Simulation &simulation)
{
  VtuSeries series(simulation.get_case());
  simulation.run(&series, watch_for_interrupts());
}

void run_parameter_file(const CommandLine &arguments, const Stopwatch &stopwatch)
{
  const Communicator communicator;
  Case setup;
  std::string used_parameters;
  communicator.together([&] {
    ParameterFile file(arguments.input);
    Settings settings = file.settings();
    arguments.apply(settings);
    require(settings.time.end > 0 || arguments.action == Action::prepare, arguments.input.string(),
            ": set End in subsection Time.");
    setup = make_case(std::move(settings), [&](const std::optional<int> levels) {
      return levels ? make_graded_mesh(file.degree(), *levels, file.dimension())
                    : make_default_mesh(file.degree(), file.dimension());
    });
    if (arguments.action == Action::run)
      used_parameters = file.record(setup.settings);
  });

  if (arguments.action == Action::prepare) {
    CaseMeshes(setup, make_refined_mesh).resolve_initial_state();
    communicator.on_root([&] {
      Checkpoint::write_case(arguments.prepared_case, setup);
      std::cout << "Run it with: landau-core " << arguments.prepared_case.string() << '\n';
    });
    return;
  }
  const OutputDirectory directory(setup.settings.output.directory);
  Simulation simulation(std::move(setup), std::cout, {}, stopwatch, trilinos_solvers(),
                        make_refined_mesh);
  communicator.on_root([&] { append_to_file(directory.parameters(), used_parameters); });
  run_with_vtu(simulation);
}

void run_program(const int argc, char **argv, const Stopwatch &stopwatch)
{
  const Communicator communicator;
  CommandLine arguments;
  communicator.together([&] {
    arguments.parse(argc, argv);
    require(arguments.action != Action::prepare || arguments.input.extension() != ".h5",
            "--prepare needs a parameter file; ", arguments.input.string(), " runs as it is.");
  });

  if (arguments.action != Action::run && arguments.action != Action::prepare)
    communicator.on_root([&] { print_information(arguments.action); });
  else if (arguments.input.extension() == ".h5")
    run_with_vtu(*arguments.load(stopwatch, trilinos_solvers(), make_refined_mesh));
  else
    run_parameter_file(arguments, stopwatch);
}
} // namespace

int main(int argc, char **argv)
{
  const Stopwatch stopwatch;
  skip_hdf5_cleanup();
  skip_mpi_daemon();
  // deal.II also starts PETSc, which would read our options as its own.
  int n_arguments = 1;
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(n_arguments, argv, 1);
  return exit_status_of([&] { run_program(argc, argv, stopwatch); });
}
