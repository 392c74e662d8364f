#include <landau/base/crew.h>
#include <landau/base/error.h>
#include <landau/physics/implicit_step.h>
#include <landau/simulation/batch_stepper.h>
#include <landau/simulation/tile_loader.h>
#include <landau/solvers/solver_ladder.h>

#include <deque>
#include <map>

namespace Landau
{
namespace
{
using Group = TileLoader::Group;
using Vertices = std::span<const int>;

/// All that one member of a Crew needs to step a tile.
struct Worker
{
  Worker(KineticEquation &equation, SharedInverses::Cache &inverses,
         const BatchStepper::AdditionalData &data)
      : equation(equation), loader(equation.discretization),
        problem(equation, inverses, data.block_method, data.extensions.block_factorization),
        ladder(data.extensions.newton_solver)
  {
  }

  KineticEquation &equation;
  TileLoader loader;
  ImplicitStep problem;
  SolverLadder ladder;
  Workspace<ModelKey> keys{"Landau::BatchStepper::keys"};
};

/// Sets the vertices' entries of @p keys to the largest ModelKey of their species.
void find_keys(std::vector<ModelKey> &keys, Worker &worker, const Tile &tile,
               const Vertices vertices, const Batch &batch)
{
  KineticEquation &equation = worker.equation;
  const int n_species = equation.discretization.data.n_species;
  equation.set_tile(tile, worker.loader.gather(0, batch.f));
  const Rows<ModelKey> rows = worker.keys.rows(n_species, tile.columns);
  compute_model_keys(rows, equation.discretization, equation.tile(), {});
  const std::vector<ModelKey> values = to_host(rows, n_species);
  for (int column = 0; column < std::ssize(vertices); ++column)
    for (int a = 0; a < n_species; ++a)
      keys[vertices[column]] = std::max(keys[vertices[column]], values[a * rows.stride + column]);
}

/// Puts the most collisional vertices first and like ones together, so that they share inverses and
/// retire together. Ties keep their order.
void sort_by_keys(std::vector<int> &vertices, const std::vector<ModelKey> &keys)
{
  std::map<ModelKey, std::vector<int>, std::greater<>> bins;
  auto bin = bins.end();
  for (const int vertex : vertices) {
    if (bin == bins.end() || bin->first != keys[vertex])
      bin = bins.try_emplace(keys[vertex]).first;
    bin->second.push_back(vertex);
  }
  vertices.clear();
  for (const auto &[key, members] : bins)
    vertices.insert(vertices.end(), members.begin(), members.end());
}

void record(StepReport &report, const Vertices vertices, const Rung rung,
            const SolverLadder::Result &result)
{
  const std::vector<int> status = to_host(result.status, 1),
                         n_evaluations = to_host(result.n_evaluations, 1);
  for (std::size_t column = 0; column < vertices.size(); ++column) {
    VertexReport &vertex = report.vertices[vertices[column]];
    vertex = {static_cast<Status>(status[column]), rung,
              vertex.n_evaluations + n_evaluations[column]};
  }
}
} // namespace

/// Deals tiles out to a Crew, or gives all threads one tile at a time.
class BatchStepper::Workers
{
public:
  Workers(KineticEquation &equation, const AdditionalData &data) : data(data)
  {
    all.emplace_back(equation, inverses, data);
  }

  /// Calls work(worker, levels, vertices) for each tile, which is @p shrink times smaller than
  /// usual.
  void for_each_tile(const std::span<const Group> groups, const int shrink,
                     const std::function<void(Worker &, std::span<const int>, Vertices)> &work)
  {
    int n_vertices = 0;
    for (const Group &group : groups)
      n_vertices += static_cast<int>(group.vertices.size());
    const int n_members = hire(n_vertices);
    const int size =
        (std::min(all[0].loader.tile_size() / shrink, n_vertices) + n_members - 1) / n_members;

    const std::vector<Group> tiles = all[0].loader.make_tiles(groups, size);
    crew.share(n_members, static_cast<int>(tiles.size()), [&](const int member, const int job) {
      work(all[member], tiles[job].levels, tiles[job].vertices);
    });
  }

private:
  /// Returns how many workers share @p n_vertices.
  int hire(const int n_vertices)
  {
    const KineticEquation &first = all[0].equation;
    const int count = Crew::size();
    if (n_vertices < count * pack_width || data.extensions.block_factorization ||
        data.extensions.newton_solver || !first.can_share())
      return 1;
    while (std::ssize(all) < count)
      all.emplace_back(equations.emplace_back(first.discretization.plasma, first.shared), inverses,
                       data);
    return count;
  }

  const AdditionalData &data;
  Crew crew;
  SharedInverses::Cache inverses;
  /// Of all workers but the first.
  std::deque<KineticEquation> equations;
  std::deque<Worker> all;
};

BatchStepper::BatchStepper(const Plasma &plasma) : BatchStepper(plasma, AdditionalData()) {}

BatchStepper::BatchStepper(const Plasma &plasma, const AdditionalData &additional_data)
    : data(additional_data), batch_operator(plasma),
      workers(std::make_unique<Workers>(*batch_operator.equation, data))
{
  require(data.tolerance > 0 && data.tolerance < 1, "The tolerance is ", data.tolerance,
          "; it must lie between 0 and 1.");
  if (!data.extensions.block_factorization && !SharedInverses::is_affordable(plasma))
    data.first_rung = std::max(data.first_rung, Rung::newton_krylov);
}

BatchStepper::~BatchStepper() = default;

StepReport BatchStepper::advance(const Batch &batch, const PerVertex &step,
                                 const Conditions &conditions)
{
  return advance(batch, step, conditions, std::vector<bool>(batch.n_vertices(), true), {});
}

StepReport BatchStepper::advance(const Batch &batch, const PerVertex &step,
                                 const Conditions &conditions, const std::vector<bool> &is_chosen,
                                 const Guess &guess)
{
  batch_operator.validate(batch, step, conditions);
  const bool has_guess = guess.f.size() > 0;
  if (has_guess)
    batch_operator.loader->require_shape(guess.f, batch.n_vertices());
  std::vector<Group> groups = batch_operator.loader->group_by_levels(batch);
  for (Group &group : groups)
    std::erase_if(group.vertices, [&](const int vertex) { return !is_chosen[vertex]; });

  // The order within one pack does not matter.
  const auto is_large = [](const Group &g) { return std::ssize(g.vertices) > pack_width; };
  const std::span large(groups.begin(), std::ranges::stable_partition(groups, is_large).begin());
  std::vector<ModelKey> keys(large.empty() ? 0 : batch.n_vertices());
  workers->for_each_tile(large, 1, [&](Worker &worker, const auto levels, const Vertices vertices) {
    find_keys(keys, worker, worker.loader.load(batch, levels, vertices, {}, step), vertices, batch);
  });
  for (Group &group : large)
    sort_by_keys(group.vertices, keys);

  StepReport report = {std::vector<VertexReport>(batch.n_vertices())};
  for (const Rung rung : {Rung::anderson, Rung::newton_krylov, Rung::continuation}) {
    if (rung < data.first_rung)
      continue;
    // A Krylov basis takes several times the memory of the first rung.
    const int shrink = on_gpu && rung != Rung::anderson ? 4 : 1;
    workers->for_each_tile(
        groups, shrink, [&](Worker &worker, const auto levels, const Vertices vertices) {
          TileLoader &loader = worker.loader;
          const Tile tile = loader.load(batch, levels, vertices, conditions, step);
          const bool uses_guess =
              has_guess && (guess.fixes_coefficients || rung == data.first_rung);
          const Vector old = loader.gather(0, batch.f),
                       f = uses_guess ? loader.gather(1, guess.f) : old;
          worker.equation.set_tile(tile, guess.fixes_coefficients ? f : old);
          worker.problem.reinit(old, rung);
          const SolverLadder::Result result =
              worker.ladder.solve(rung, worker.problem, f, tile.columns, data.tolerance);
          loader.scatter(batch.f, f, result.status);
          if (tile.ledger) {
            worker.equation.book_step(f);
            loader.scatter(batch.ledger, tile.ledger, result.status);
          }
          record(report, vertices, rung, result);
        });
    for (Group &group : groups)
      std::erase_if(group.vertices, [&](const int vertex) {
        return report.vertices[vertex].status == Status::converged;
      });
  }
  Kokkos::fence();
  return report;
}
} // namespace Landau
