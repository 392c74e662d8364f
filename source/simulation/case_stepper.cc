#include <landau/base/error.h>
#include <landau/physics/shared_inverses.h>
#include <landau/simulation/case_stepper.h>

namespace Landau
{
namespace
{
/// Whether a warm @p background drags on some species otherwise than on a Maxwellian of about its
/// own temperature.
bool is_far_from_species(const BackgroundSettings &background, const Settings &settings)
{
  for (int vertex = 0; vertex < settings.n_vertices && background.temperature(vertex) > 0; ++vertex)
    for (const SpeciesSettings &species : settings.species) {
      const double ratio = species.parallel_temperature(vertex) / background.temperature(vertex);
      if (!species.is_maxwellian() || std::max(ratio, 1 / ratio) > 10)
        return true;
    }
  return false;
}

/// Whether f and its blocks stay near what shared inverses model: Maxwellians in a field, which
/// collide with each other and with backgrounds.
bool is_modelled(const Settings &settings)
{
  const auto keeps_shape = [&](const SpeciesSettings &species) {
    return species.sources.empty() && !species.outflow_speed &&
           (species.loss_rate.is_zero() || !settings.time.is_steady);
  };
  const auto is_near = [&](const BackgroundSettings &background) {
    return !settings.time.is_steady && !is_far_from_species(background, settings);
  };
  return settings.magnetic_field.is_zero() && !settings.avalanche_energy &&
         std::ranges::all_of(settings.species, keeps_shape) &&
         std::ranges::all_of(settings.all_backgrounds(), is_near);
}

BatchStepper::AdditionalData choose_solvers(const Case &setup, const SolverExtensions &available)
{
  const TimeSettings &time = setup.settings.time;
  Solver solver = time.solver;
  if (solver == Solver::automatic &&
      !(is_modelled(setup.settings) && SharedInverses::is_affordable(setup.plasma)))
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
    : terms(setup), stepper(setup.plasma, choose_solvers(setup, available)),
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
