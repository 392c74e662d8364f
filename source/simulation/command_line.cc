#include <landau/simulation/checkpoint.h>
#include <landau/simulation/command_line.h>
#include <landau/simulation/parse_number.h>

#include <getopt.h>

#include <csignal>
#include <iostream>

namespace Landau
{
namespace
{
volatile std::sig_atomic_t is_interrupted = 0;

double parse_time(const char *option, const char *text)
{
  const double time = parse_number(text).value_or(0);
  require(time > 0, option, " needs a positive time in seconds, not '", text, "'.");
  return time;
}
} // namespace

const char *const CommandLine::common_help =
    "  --end SECONDS      Run up to this time instead.\n"
    "  --step SECONDS     Take steps of this length instead.\n"
    "  --output DIRECTORY Write the results there instead.\n"
    "  --version          Print the version.\n"
    "  --help             Print this text.\n";

void CommandLine::parse(const int argc, char **argv)
{
  const std::array<option, 9> options = {{{"end", required_argument, nullptr, 'e'},
                                          {"step", required_argument, nullptr, 's'},
                                          {"output", required_argument, nullptr, 'o'},
                                          {"prepare", required_argument, nullptr, 'p'},
                                          {"defaults", no_argument, nullptr, 'd'},
                                          {"reference", no_argument, nullptr, 'r'},
                                          {"version", no_argument, nullptr, 'v'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {}}};
  optind = 0;
  for (int key = 0; (key = getopt_long(argc, argv, ":h", options.data(), nullptr)) != -1;)
    switch (key) {
    case 'e':
      end = parse_time("--end", optarg);
      break;
    case 's':
      step = parse_time("--step", optarg);
      break;
    case 'o':
      output_directory = optarg;
      break;
    case 'p':
      action = Action::prepare;
      prepared_case = optarg;
      break;
    case 'd':
      action = Action::print_defaults;
      break;
    case 'r':
      action = Action::print_reference;
      break;
    case 'v':
      action = Action::version;
      break;
    case 'h':
      action = Action::help;
      break;
    case ':':
      fail("The option ", argv[optind - 1], " needs a value; see --help.");
    default:
      fail("There is no option ", argv[optind - 1], "; see --help.");
    }

  if (action == Action::run || action == Action::prepare) {
    require(argc - optind == 1, "Name one input file; see --help.");
    input = argv[optind];
    require(std::filesystem::exists(input), "There is no file ", input.string(), ".");
  }
}

void CommandLine::apply(Settings &settings) const
{
  settings.time.end = end.value_or(settings.time.end);
  settings.output.directory = output_directory.value_or(settings.output.directory);
  if (step)
    settings.time.step = step;
}

std::unique_ptr<Simulation> CommandLine::load(const Stopwatch &stopwatch,
                                              const SolverExtensions &available,
                                              const MeshRefiner &refiner) const
{
  Case setup;
  std::optional<std::filesystem::path> checkpoint;
  Communicator().together([&] {
    setup = Checkpoint::read_case(input);
    apply(setup.settings);
    setup.settings.validate();
    if (Checkpoint::has_state(input))
      checkpoint = input;
  });
  return std::make_unique<Simulation>(std::move(setup), std::cout, checkpoint, stopwatch, available,
                                      refiner);
}

// A second signal of the same kind ends the program at once.
std::function<bool()> watch_for_interrupts()
{
  struct sigaction action = {};
  action.sa_handler = [](int) { is_interrupted = 1; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);
  return [] { return is_interrupted != 0; };
}

int exit_status_of(const std::function<void()> &body)
{
  const Communicator communicator;
  try {
    // Kokkos takes its options from the environment; it would answer --help itself.
    int n_arguments = 0;
    const KokkosGuard kokkos(n_arguments, nullptr);
    body();
    return 0;
  } catch (const CollectiveError &error) {
    if (communicator.is_root())
      std::cerr << "Error: " << error.what() << std::endl;
  } catch (const std::exception &error) {
    std::cerr << "Error: " << error.what() << std::endl;
    communicator.abort_others();
  }
  return 1;
}
} // namespace Landau
