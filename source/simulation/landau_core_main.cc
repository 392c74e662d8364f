// The program landau-core: runs a prepared case or continues a checkpoint, without deal.II.

#include <landau/simulation/command_line.h>
#include <landau/simulation/hdf5_file.h>

#include <iostream>

namespace
{
using namespace Landau;

const char *const help =
    "Usage: landau-core FILE.h5 [OPTION]...\n"
    "\n"
    "Runs a case made by 'landau CASE.prm --prepare FILE.h5', or continues a checkpoint.\n"
    "\n";

void run_program(const int argc, char **argv, const Stopwatch &stopwatch)
{
  using Action = CommandLine::Action;
  const Communicator communicator;
  CommandLine arguments;
  communicator.together([&] {
    arguments.parse(argc, argv);
    const Action action = arguments.action;
    require((action == Action::run && arguments.input.extension() != ".prm") ||
                action == Action::help || action == Action::version,
            "Parameter files are for the program landau; see --help.");
  });

  if (arguments.action == Action::run)
    arguments.load(stopwatch)->run(nullptr, watch_for_interrupts());
  else if (communicator.is_root() && arguments.action == Action::help)
    std::cout << help << CommandLine::common_help;
  else if (communicator.is_root())
    std::cout << "landau-core " << LANDAU_VERSION << '\n';
}
} // namespace

int main(int argc, char **argv)
{
  const Stopwatch stopwatch;
  skip_hdf5_cleanup();
  const MpiGuard mpi(argc, argv);
  return exit_status_of([&] { run_program(argc, argv, stopwatch); });
}
