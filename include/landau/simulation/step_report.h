#pragma once

#include <landau/solvers/status.h>

#include <vector>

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
} // namespace Landau
