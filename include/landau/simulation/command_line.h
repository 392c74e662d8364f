#pragma once

#include <landau/simulation/simulation.h>

namespace Landau
{
/// The arguments of the programs landau and landau-core.
struct CommandLine
{
  enum class Action
  {
    run,
    prepare,
    help,
    version,
    print_defaults,
    print_reference
  };

  /// Throws an Error that names a wrong argument.
  void parse(int argc, char **argv);

  /// The help on the options that both programs have.
  static const char *const common_help;

  /// Lets the options override @p settings.
  void apply(Settings &settings) const;

  /// Sets up the prepared case or checkpoint named by #input. Collective.
  std::unique_ptr<Simulation> load(const Stopwatch &stopwatch,
                                   const SolverExtensions &available = {},
                                   const MeshRefiner &refiner = {}) const;

  Action action = Action::run;
  std::filesystem::path input;
  std::filesystem::path prepared_case;
  std::optional<double> end;
  std::optional<double> step;
  std::optional<std::string> output_directory;
};

/// Runs @p body with Kokkos started, and returns the exit status of a program. An error is printed
/// once, and ends all ranks.
int exit_status_of(const std::function<void()> &body);

/// Catches SIGINT and SIGTERM from now on, and returns a test for whether one has come. For the
/// programs only: a library leaves signals alone.
std::function<bool()> watch_for_interrupts();
} // namespace Landau
