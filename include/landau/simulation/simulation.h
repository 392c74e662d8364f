#pragma once

#include <landau/simulation/case_meshes.h>
#include <landau/simulation/case_stepper.h>
#include <landau/simulation/grid_ladder.h>
#include <landau/simulation/run_output.h>
#include <landau/simulation/stopwatch.h>
#include <landau/simulation/summary.h>

namespace Landau
{
/// The time loop of a Case, around a TimeIntegrator: it chooses steps, lets grids follow their
/// species and adapts their meshes, checks each step and writes the results.
///
/// Under MPI the ranks share the vertices, and all calls are collective.
class Simulation
{
public:
  /// Creates the initial state, or reads it from @p checkpoint if there is one, and makes room in
  /// the output directory. The root writes progress to @p log. Set-up is timed by @p stopwatch.
  /// The settings choose among the @p available solvers of other libraries. Meshes adapt if there
  /// is a @p refiner.
  Simulation(Case given_case, std::ostream &log,
             const std::optional<std::filesystem::path> &checkpoint = {},
             const Stopwatch &stopwatch = {}, const SolverExtensions &available = {},
             const MeshRefiner &refiner = {});

  /// With the meshes of the moment.
  const Case &get_case() const { return setup; }

  /// The term must not rest on one mesh.
  void add_term(const std::shared_ptr<Term> &term);

  /// Steps to the end time; call it once. A vertex whose step does not converge, or leaves a state
  /// that its grid cannot hold, stays behind while the others finish. If @p should_stop holds on
  /// any rank after a step, the run ends with a checkpoint. In both cases it writes what it has,
  /// and throws a CollectiveError with the cause.
  Summary run(Observer *observer = nullptr, const std::function<bool()> &should_stop = {});

  /// Of the present state of this rank's vertices, as [vertex][species].
  std::vector<Diagnostics> compute_diagnostics() const;

private:
  /// All that is built on the present meshes.
  struct Tools : CaseStepper
  {
    Tools(const Case &setup, const SolverExtensions &available);

    GridLadder ladder;
  };

  void create_initial_state();
  void describe_case() const;

  /// Adapts the meshes and moves the grids.
  void follow_species();

  /// Advances this rank's vertices. Adds those that fail to #rejected, and says why the first did.
  std::string take_step(const StepControl::Step &step);

  /// Sets Summary::failure unless the last step, of this @p size, found a steady state.
  void check_steadiness(double size);

  /// All of one step but its output.
  void advance(const StepControl::Step &step);
  bool is_finished() const { return clock.time == setup.settings.time.end; }

  RunOutput output(Observer *observer) const;
  void write_results(const RunOutput &results, bool is_last);
  void show_progress();

  /// Writes the summary, with the @p first footprints of vertex 0, and throws after a failure.
  Summary conclude(const std::vector<Footprint> &first);

  /// Sums or maximizes #local over the ranks.
  Summary gather_summary() const;

  Case setup;
  std::ostream &log;
  Stopwatch stopwatch, since_progress, since_checkpoint;
  Communicator communicator;
  VertexRange share;

  SolverExtensions available;
  std::vector<std::shared_ptr<Term>> terms;
  CaseMeshes meshes;
  std::unique_ptr<Tools> tools;
  ConservationMonitor monitor;

  Batch batch;
  Conditions conditions;
  Clock clock;
  Footprints footprints;
  Footprints old_footprints;
  DeviceView<double **> old_ledger;
  /// As indices into #batch.
  std::vector<int> rejected;
  /// Whether the tables of the output directory go on.
  bool is_continued_in_place = false;
  Summary local;
};
} // namespace Landau
