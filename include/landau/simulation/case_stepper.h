#pragma once

#include <landau/simulation/case_terms.h>
#include <landau/simulation/grid_check.h>
#include <landau/simulation/time_integrator.h>

namespace Landau
{
/// What steps and checks batches as the settings of a Case ask, on its present meshes.
struct CaseStepper
{
  explicit CaseStepper(const Case &setup, const SolverExtensions &available = {});

  /// One of the caller's.
  void add_term(const std::shared_ptr<Term> &term);

  CaseTerms terms;
  BatchStepper stepper;
  TimeIntegrator integrator;
  BatchOperator &batch_operator = stepper.get_operator();
  Survey survey{batch_operator};
  GridCheck grid_check;
};
} // namespace Landau
