#pragma once

#include <landau/simulation/batch_operator.h>
#include <landau/simulation/step_report.h>
#include <landau/solvers/extensions.h>

#include <cstdint>

namespace Landau
{
/// Advances the vertices of a batch by backward Euler steps, in the caller's memory.
///
/// The answer for a vertex depends on nothing but that vertex: not on its neighbours, nor on
/// earlier calls.
class BatchStepper
{
public:
  struct AdditionalData
  {
    /// Bound on each species' estimated relative error in the nonlinear solve, in the mass norm.
    double tolerance = 1e-10;
    /// Where every vertex starts on the ladder of solvers.
    Rung first_rung = Rung::anderson;
    /// What solves the species blocks in Newton's preconditioner. They are not symmetric.
    KrylovMethod block_method = KrylovMethod::bicgstab;
    SolverExtensions extensions = {};
  };

  explicit BatchStepper(const Plasma &plasma);
  BatchStepper(const Plasma &plasma, const AdditionalData &data);
  ~BatchStepper();

  /// For initial states, moments and further terms.
  BatchOperator &get_operator() { return batch_operator; }

  /// Advances each vertex by its @p step in s, and returns once the device has finished.
  [[nodiscard]] StepReport advance(const Batch &batch, const PerVertex &step,
                                   const Conditions &conditions = {});

  /// An estimate of a step's result, in the shape of Batch::f.
  struct Guess
  {
    /// Where the first solver starts, unless it is empty.
    BatchOperator::ConstValues f;
    /// Whether it also replaces the old state in all that a step holds fixed, such as Coulomb
    /// logarithms. All solvers then start from it.
    bool fixes_coefficients = false;
  };

  /// The same for the chosen vertices only.
  [[nodiscard]] StepReport advance(const Batch &batch, const PerVertex &step,
                                   const Conditions &conditions, const std::vector<bool> &is_chosen,
                                   const Guess &guess);

private:
  AdditionalData data;
  BatchOperator batch_operator;
  class Workers;
  std::unique_ptr<Workers> workers;
};
} // namespace Landau
