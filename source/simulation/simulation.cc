#include <landau/physics/diagnostics.h>
#include <landau/simulation/checkpoint.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/initial_state.h>
#include <landau/simulation/plausibility.h>
#include <landau/simulation/simulation.h>
#include <landau/simulation/wide_cells.h>

#include <sstream>

namespace Landau
{
namespace
{
/// Values of the initial f that are in host memory at once.
constexpr int slab_entries = 1 << 23;

/// Progress is shown after each tenth of the run, and at least this often.
constexpr double progress_seconds = 5;

/// Steps between attempts to coarsen a mesh.
constexpr int coarsening_interval = 4;

Case validated(Case setup)
{
  setup.settings.validate();
  require(setup.settings.time.end > 0, "A run needs a positive end time.");
  return setup;
}

std::string count(const int n, const char *one, const char *many)
{
  return std::to_string(n) + " " + (n == 1 ? one : many);
}
} // namespace

Simulation::Tools::Tools(const Case &setup, const SolverExtensions &available)
    : CaseStepper(setup, available), ladder(batch_operator, find_movable_grids(setup))
{
}

Simulation::Simulation(Case given_case, std::ostream &log,
                       const std::optional<std::filesystem::path> &checkpoint,
                       const Stopwatch &stopwatch, const SolverExtensions &available,
                       const MeshRefiner &refiner)
    : setup(validated(std::move(given_case))), log(log), stopwatch(stopwatch),
      share(communicator.share(setup.settings.n_vertices)), available(available),
      meshes(setup, refiner), monitor(setup.plasma)
{
  require_memory(setup.plasma, share.size());
  if (!checkpoint)
    meshes.resolve_initial_state();
  double table_bytes = 0;
  communicator.together([&] {
    tools = std::make_unique<Tools>(setup, available);
    batch = make_batch(setup.plasma, share.size());
    batch.first_vertex = share.begin;
    batch.ledger = make_ledger(setup.plasma, share.size());
    old_ledger = make_ledger(setup.plasma, share.size());
    conditions = make_conditions(setup.settings, share, 0);
    if (checkpoint)
      clock = Checkpoint::read_state(*checkpoint, batch);
    else
      create_initial_state();
    require(clock.time < setup.settings.time.end, "The checkpoint has already reached ", clock.time,
            " s. Give a later end time.");
    tools->survey.measure(footprints, batch);
    table_bytes = tools->batch_operator.table_memory(batch);
  });
  require_memory(setup.plasma, share.size(), table_bytes);
  communicator.together([&] { tools->batch_operator.prepare(batch); });
  communicator.on_root([&] {
    describe_case();
    point_out_doubts(log, setup.settings);
    const OutputDirectory directory(setup.settings.output.directory);
    is_continued_in_place = checkpoint && directory.holds(*checkpoint);
    if (const auto previous =
            directory.make_room(is_continued_in_place ? std::optional(clock.step) : std::nullopt))
      log << "Earlier results are in " << previous->string() << '\n';
  });
  is_continued_in_place = communicator.max(is_continued_in_place ? 1 : 0) > 0;
}

void Simulation::add_term(const std::shared_ptr<Term> &term)
{
  tools->add_term(term);
  terms.push_back(term);
}

void Simulation::create_initial_state()
{
  VertexRange{0, share.size()}.for_each_slab(
      1 + slab_entries / setup.plasma.n_unknowns(), [&](const VertexRange &slab) {
        const Batch slice = batch.slice(slab.begin, slab.end);
        // Judge the states asked for: on a bad grid their interpolants have other moments.
        const auto wanted = to_device("Landau::Simulation::wanted",
                                      place_initial_state(setup, tools->ladder, slice));
        const Footprints prints(wanted.data(), slab.size(), setup.plasma.n_species());
        if (setup.settings.check_grids) {
          if (const std::vector<int> faults = tools->grid_check.find_faults(prints);
              !faults.empty())
            fail("At vertex ", slice.first_vertex + faults[0], " ",
                 tools->grid_check.explain(prints, faults[0], tools->ladder.movable_grids()));
          for (int a = 0; a < setup.plasma.n_species(); ++a)
            require((setup.settings.species[a].has_one_peak() &&
                     !setup.settings.species[a].outflow_speed) ||
                        std::ranges::count(find_wide_cells(setup, setup.plasma.species[a].grid,
                                                           slice, CellDemand::visible),
                                           true) == 0,
                    "The cells are too wide for a component, a source or the outflow on the grid "
                    "of species ",
                    setup.plasma.species[a].name,
                    ". Leave out Grid levels, or raise Maximum cells in subsection Adaptation.");
        }
        fill_initial_state(setup, tools->batch_operator, slice);
      });
}

void Simulation::describe_case() const
{
  const Plasma &plasma = setup.plasma;
  log << "Landau " << LANDAU_VERSION << ": "
      << count(setup.settings.n_vertices, "vertex", "vertices") << " of " << plasma.n_unknowns()
      << " unknowns in " << plasma.dimension() << "V, "
      << count(communicator.size(), "rank", "ranks") << ", Kokkos " << ExecutionSpace::name()
      << '\n';
  for (int g = 0; g < plasma.n_grids(); ++g) {
    const VelocityGrid &grid = plasma.grids[g];
    log << "Grid of";
    for (const Species &species : plasma.species)
      if (species.grid == g)
        log << ' ' << species.name;
    log << ": " << grid.mesh.n_cells() << " Q" << grid.mesh.degree << " cells, ";
    if (tools->ladder.movable_grids()[g])
      log << "following the temperature\n";
    else
      log << "radius " << grid.unit << " m/s\n";
  }
}

// The footprints predate all this, so the balances of the next step include it.
void Simulation::follow_species()
{
  std::vector<GridLadder::Move> moves = tools->ladder.plan(footprints);
  meshes.drop_harmful(moves);
  const bool has_changed = meshes.adapt(
      batch, footprints, moves, clock.step % coarsening_interval == coarsening_interval - 1);
  communicator.together([&] {
    if (has_changed) {
      const std::unique_ptr<Tools> old =
          std::exchange(tools, std::make_unique<Tools>(setup, available));
      for (const std::shared_ptr<Term> &term : terms)
        tools->add_term(term);
      batch = transfer_to_meshes(tools->batch_operator, old->batch_operator, batch);
      ++local.n_mesh_changes;
    }
    local.n_grid_moves += tools->ladder.make_moves(batch, moves);
  });
}

std::string Simulation::take_step(const StepControl::Step &step)
{
  std::vector<bool> is_alive(batch.n_vertices(), true);
  for (const int vertex : rejected)
    is_alive[vertex] = false;
  conditions.time = clock.time;
  Kokkos::deep_copy(old_ledger, batch.ledger);
  const StepReport report = tools->integrator.advance(batch, step.size, conditions, is_alive);
  std::swap(footprints, old_footprints);
  tools->survey.measure(footprints, batch);
  const std::vector<int> unfit =
      setup.settings.check_grids ? tools->grid_check.find_faults(footprints) : std::vector<int>();

  std::ostringstream cause;
  for (int vertex = 0; vertex < batch.n_vertices(); ++vertex) {
    const VertexReport &result = report.vertices[vertex];
    if (!is_alive[vertex])
      continue;
    local.n_evaluations += result.n_evaluations;
    local.n_substeps += result.n_steps;
    if (result.status == Status::converged && !std::ranges::binary_search(unfit, vertex)) {
      ++local.n_solved[static_cast<int>(result.rung)];
      continue;
    }
    rejected.push_back(vertex);
    if (cause.tellp() == 0)
      cause << "Step " << clock.step + 1 << ", from " << clock.time << " s to " << step.end
            << " s: at vertex " << share.begin + vertex << ' '
            << (result.status == Status::converged
                    ? tools->grid_check.explain(footprints, vertex, tools->ladder.movable_grids())
                    : std::string("the solver ") + describe(result.status) +
                          ". Take a smaller Step or a larger Tolerance.");
  }

  // An empty footprint has no say in steps, grids, meshes or balances.
  std::ranges::sort(rejected);
  for (const int vertex : rejected)
    Kokkos::deep_copy(DeviceView<Footprint *>(footprints.data() + vertex * footprints.extent(1),
                                              footprints.extent(1)),
                      Footprint());
  monitor.record(old_footprints, footprints, old_ledger, batch.ledger);
  return cause.str();
}

void Simulation::check_steadiness(const double size)
{
  const TimeSettings &time = setup.settings.time;
  const double change =
      communicator.max(largest_change(old_footprints, footprints, true)) * time.end / size;
  if (change > time.accuracy)
    local.failure =
        "The state is not steady: at its last rate a density, drift or temperature changes by " +
        std::to_string(100 * change) +
        "% in the time End. Raise End if it is still settling, or balance what drives it.";
}

RunOutput Simulation::output(Observer *const observer) const
{
  return {setup, tools->batch_operator, tools->terms, batch, observer};
}

void Simulation::show_progress()
{
  if (communicator.is_root() && !std::ranges::binary_search(rejected, 0))
    print_progress(log, clock.step, clock.time, setup.plasma, footprints_of(footprints, 0));
  since_progress.lap();
}

void Simulation::advance(const StepControl::Step &step)
{
  follow_species();
  std::string cause;
  communicator.together([&] { cause = take_step(step); });
  if (local.failure.empty())
    local.failure = communicator.first_of(cause);
  clock.change_rate = communicator.max(largest_change(old_footprints, footprints)) / step.size;
  ++clock.step;
  local.time = clock.time = step.end;
  ++local.n_steps;
  local.n_failed = static_cast<int>(communicator.sum(static_cast<double>(rejected.size())));
  if (local.failure.empty() && is_finished() && setup.settings.time.is_steady)
    check_steadiness(step.size);
}

void Simulation::write_results(const RunOutput &results, const bool is_last)
{
  results.write_step(clock, rejected, is_finished());
  if (local.n_failed > 0) {
    // The last checkpoint with all vertices stays.
    if (is_last)
      results.write_stopped(clock, rejected);
  } else if (is_finished()
                 ? setup.settings.output.checkpoint
                 : is_last || results.is_checkpoint_due(clock, since_checkpoint.seconds())) {
    results.write_checkpoint(clock);
    since_checkpoint.lap();
  }
}

Summary Simulation::run(Observer *const observer, const std::function<bool()> &should_stop)
{
  const Settings &settings = setup.settings;
  const StepControl control(
      settings, settings.time.step ? 0 : -communicator.max(-shortest_time_scale(settings, share)));
  const std::vector<Footprint> first =
      communicator.is_root() ? footprints_of(footprints, 0) : std::vector<Footprint>();
  const auto tenth = [&, start = clock.time] {
    return std::floor(10 * (clock.time - start) / (settings.time.end - start) + 1e-9);
  };

  local.time = clock.time;
  local.setup_seconds = stopwatch.lap();
  output(observer).write_first(clock, is_continued_in_place);
  show_progress();
  local.output_seconds += stopwatch.lap();

  for (bool is_last = false; !is_last;) {
    const double last_tenth = tenth();
    advance(control.next(clock));
    local.stepping_seconds += stopwatch.lap();

    const bool is_interrupted = communicator.max(should_stop && should_stop() ? 1 : 0) > 0;
    is_last = is_finished() || is_interrupted || local.n_failed == settings.n_vertices;
    write_results(output(observer), is_last);
    if (tenth() > last_tenth || since_progress.seconds() > progress_seconds)
      show_progress();
    local.output_seconds += stopwatch.lap();
  }
  output(observer).finish_observing();
  return conclude(first);
}

Summary Simulation::conclude(const std::vector<Footprint> &first)
{
  const Settings &settings = setup.settings;
  if (local.failure.empty() && !is_finished())
    local.failure = "The run was interrupted. Give its checkpoint.h5 to the program to continue.";
  if (local.n_failed > 0 && settings.n_vertices > 1)
    local.failure += " In all, " + count(local.n_failed, "vertex", "vertices") + " failed.";
  Summary summary = gather_summary();
  communicator.on_root([&] {
    append_to_file(OutputDirectory(settings.output.directory).summary(), summary.to_json());
    require(summary.failure.empty(), summary.failure, " The results so far are in ",
            settings.output.directory, ".");
    print_summary(log, summary, setup.plasma, first, footprints_of(footprints, 0));
    log << "Results are in " << settings.output.directory << std::endl;
  });
  return summary;
}

std::vector<Diagnostics> Simulation::compute_diagnostics() const
{
  return tools->batch_operator.compute_diagnostics(
      batch, make_conditions(setup.settings, share, clock.time));
}

Summary Simulation::gather_summary() const
{
  Summary summary = local;
  summary.n_vertices = setup.settings.n_vertices;
  summary.n_ranks = communicator.size();
  summary.errors = monitor.errors();
  for (double *value : {&summary.setup_seconds, &summary.stepping_seconds, &summary.output_seconds,
                        &summary.errors.density, &summary.errors.momentum, &summary.errors.energy})
    *value = communicator.max(*value);
  for (std::int64_t *value : {&summary.n_solved[0], &summary.n_solved[1], &summary.n_solved[2],
                              &summary.n_evaluations, &summary.n_substeps, &summary.n_grid_moves})
    *value = std::llround(communicator.sum(static_cast<double>(*value)));
  return summary;
}
} // namespace Landau
