#include <landau/base/error.h>
#include <landau/physics/shared_inverses.h>
#include <landau/simulation/case_stepper.h>

namespace Landau
{
namespace
{
BatchStepper::AdditionalData choose_solvers(const Case &setup, const CaseTerms &terms,
                                            const SolverExtensions &available)
{
  const TimeSettings &time = setup.settings.time;
  Solver solver = time.solver;
  if (solver == Solver::automatic &&
      (terms.is_stiff || !SharedInverses::is_affordable(setup.plasma)))
    solver = available.block_factorization && setup.plasma.dimension() == 2 ? Solver::lu
                                                                            : Solver::newton_krylov;
  const bool is_lu = solver == Solver::lu, is_belos = solver == Solver::newton_belos;
  require((!is_lu || available.block_factorization) && (!is_belos || available.newton_solver),
          "The solver of this case needs Trilinos. Run it with the program landau, or set Solver "
          "to automatic or Newton-Krylov.");
  return {time.tolerance,
          is_lu || solver == Solver::automatic ? Rung::anderson : Rung::newton_krylov,
          time.block_method,
          {is_lu ? available.block_factorization : nullptr,
           is_belos ? available.newton_solver : nullptr}};
}

TimeIntegrator::AdditionalData choose_scheme(const TimeSettings &time)
{
  return {time.is_steady ? Scheme::backward_euler : time.scheme,
          time.step ? std::nullopt : std::optional(time.accuracy)};
}

std::vector<bool> find_maxwellians(const Settings &settings)
{
  std::vector<bool> flags;
  for (const SpeciesSettings &species : settings.species)
    flags.push_back(species.has_one_peak());
  return flags;
}
} // namespace

CaseStepper::CaseStepper(const Case &setup, const SolverExtensions &available)
    : terms(setup), stepper(setup.plasma, choose_solvers(setup, terms, available)),
      integrator(stepper, choose_scheme(setup.settings.time)),
      grid_check(setup.plasma, find_maxwellians(setup.settings))
{
  for (const std::shared_ptr<Term> &term : terms.all)
    batch_operator.add_term(term);
}

void CaseStepper::add_term(const std::shared_ptr<Term> &term)
{
  batch_operator.add_term(term);
  terms.all.push_back(term);
}
} // namespace Landau
