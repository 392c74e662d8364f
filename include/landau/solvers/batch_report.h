#pragma once

#include <landau/solvers/status.h>

#include <string>
#include <vector>

namespace Landau
{
/// How the solve of one linear system ended.
struct SystemReport
{
  Status status = Status::running;
  int n_iterations = 0;
  /// |b − A x| / |b|, or the method's estimate of it if the system did not converge.
  double residual = 0;
  /// With BatchControl::keep_history, the residual after 0 to n_iterations iterations.
  std::vector<double> history;
};

struct BatchReport
{
  std::vector<SystemReport> systems;

  int count(Status status) const;

  /// One line with the outcomes, the iterations and the largest residual.
  std::string summary() const;

  /// Throws an Error that names the first failed system and the cause, if there is one.
  void require_converged() const;
};
} // namespace Landau
