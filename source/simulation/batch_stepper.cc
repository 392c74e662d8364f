#include <landau/base/error.h>
#include <landau/physics/implicit_step.h>
#include <landau/simulation/batch_stepper.h>
#include <landau/simulation/tile_loader.h>
#include <landau/solvers/solver_ladder.h>

#include <map>

namespace Landau
{
namespace
{
/// Puts the most collisional vertices first and like ones together, so that they share inverses and
/// retire together. Ties keep their order.
void sort_by_collisionality(TileLoader::Group &group, const Batch &batch, const PerVertex &step,
                            TileLoader &loader, KineticEquation &equation)
{
  const int n_species = equation.discretization.data.n_species;
  Workspace<ModelKey> storage("Landau::BatchStepper::keys");
  std::map<ModelKey, std::vector<int>, std::greater<>> bins;
  auto bin = bins.end();
  for (const std::span<const int> vertices : loader.cut(group.vertices)) {
    const Tile tile = loader.load(batch, group.levels, vertices, {}, step);
    equation.set_tile(tile, loader.gather(0, batch.f));
    const Rows<ModelKey> device_keys = storage.rows(n_species, tile.columns);
    compute_model_keys(device_keys, equation.discretization, equation.tile(), {});
    const std::vector<ModelKey> keys = to_host(device_keys, n_species);
    for (int column = 0; column < std::ssize(vertices); ++column) {
      ModelKey key = 0;
      for (int a = 0; a < n_species; ++a)
        key = std::max(key, keys[a * device_keys.stride + column]);
      if (bin == bins.end() || bin->first != key)
        bin = bins.try_emplace(key).first;
      bin->second.push_back(vertices[column]);
    }
  }
  group.vertices.clear();
  for (const auto &[key, vertices] : bins)
    group.vertices.insert(group.vertices.end(), vertices.begin(), vertices.end());
}
} // namespace

int StepReport::n_failed() const
{
  return static_cast<int>(
      std::count_if(vertices.begin(), vertices.end(),
                    [](const VertexReport &v) { return v.status != Status::converged; }));
}

int StepReport::n_solved_by(const Rung rung) const
{
  return static_cast<int>(
      std::count_if(vertices.begin(), vertices.end(), [&](const VertexReport &v) {
        return v.status == Status::converged && v.rung == rung;
      }));
}

void StepReport::require_converged(const int first_vertex) const
{
  for (std::size_t i = 0; i < vertices.size(); ++i)
    if (const Status status = vertices[i].status; status != Status::converged)
      fail("The step failed at vertex ", first_vertex + i, ": the solver ", describe(status),
           ". The vertex keeps its values. ",
           status == Status::not_finite
               ? "Look for a NaN or an infinity in its input."
               : "Try a shorter step, a looser tolerance, or a grid that fits it better.");
}

BatchStepper::BatchStepper(const Plasma &plasma) : BatchStepper(plasma, AdditionalData()) {}

BatchStepper::BatchStepper(const Plasma &plasma, const AdditionalData &additional_data)
    : data(additional_data), batch_operator(plasma),
      problem(std::make_unique<ImplicitStep>(*batch_operator.equation, data.block_method,
                                             data.extensions.block_factorization)),
      ladder(std::make_unique<SolverLadder>(data.extensions.newton_solver))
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
                                 const BatchOperator::ConstValues &guess)
{
  TileLoader &loader = *batch_operator.loader;
  KineticEquation &equation = *batch_operator.equation;
  loader.validate(batch, step, conditions);

  StepReport report = {std::vector<VertexReport>(batch.n_vertices())};
  for (TileLoader::Group &group : loader.group_by_levels(batch)) {
    std::erase_if(group.vertices, [&](const int vertex) { return !is_chosen[vertex]; });
    if (std::ssize(group.vertices) > pack_width)
      sort_by_collisionality(group, batch, step, loader, equation);

    for (const Rung rung : {Rung::anderson, Rung::newton_krylov, Rung::continuation}) {
      if (rung < data.first_rung)
        continue;
      // A Krylov basis takes several times the memory of the first rung.
      const int shrink = on_gpu && rung != Rung::anderson ? 4 : 1;
      std::vector<int> failed;
      for (const std::span<const int> vertices : loader.cut(group.vertices, shrink)) {
        const Tile tile = loader.load(batch, group.levels, vertices, conditions, step);
        const Vector old = loader.gather(0, batch.f),
                     f = guess.size() > 0 ? loader.gather(1, guess) : old;
        equation.set_tile(tile, f);
        problem->reinit(old, rung);
        const SolverLadder::Result result =
            ladder->solve(rung, *problem, f, tile.columns, data.tolerance);
        loader.scatter(batch.f, f, result.status);
        if (tile.ledger) {
          equation.book_step(f);
          loader.scatter(batch.ledger, tile.ledger, result.status);
        }

        const std::vector<int> status = to_host(result.status, 1);
        const std::vector<int> n_evaluations = to_host(result.n_evaluations, 1);
        for (std::size_t column = 0; column < vertices.size(); ++column) {
          VertexReport &vertex = report.vertices[vertices[column]];
          vertex = {static_cast<Status>(status[column]), rung,
                    vertex.n_evaluations + n_evaluations[column]};
          if (vertex.status != Status::converged)
            failed.push_back(vertices[column]);
        }
      }
      group.vertices = std::move(failed);
    }
  }
  Kokkos::fence();
  return report;
}
} // namespace Landau
