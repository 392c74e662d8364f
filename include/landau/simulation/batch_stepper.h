#pragma once

#include <landau/simulation/batch_operator.h>
#include <landau/solvers/extensions.h>

#include <cstdint>

namespace Landau
{
/// How one vertex fared in one step.
struct VertexReport
{
  /// Anything but Status::converged means that the vertex keeps its input.
  Status status = Status::iteration_limit;
  /// The last solver tried.
  Rung rung = Rung::anderson;
  /// Residuals and products with the Jacobian, over all solvers tried.
  int n_evaluations = 0;
  /// The steps into which a TimeIntegrator cut the interval.
  int n_steps = 1;
};

struct StepReport
{
  std::vector<VertexReport> vertices;

  int n_failed() const;
  /// Vertices that converged on @p rung.
  int n_solved_by(Rung rung) const;
  /// Throws an Error that names the first failed vertex and the cause, if there is one.
  void require_converged(int first_vertex = 0) const;
};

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

  /// The same for the chosen vertices only. A @p guess of the result, unless it is empty, also
  /// replaces the old state in all that a step holds fixed, such as Coulomb logarithms.
  [[nodiscard]] StepReport advance(const Batch &batch, const PerVertex &step,
                                   const Conditions &conditions, const std::vector<bool> &is_chosen,
                                   const BatchOperator::ConstValues &guess);

private:
  AdditionalData data;
  BatchOperator batch_operator;
  class Workers;
  std::unique_ptr<Workers> workers;
};
} // namespace Landau
