#pragma once

#include <landau/matrix_free/fe_evaluation.h>
#include <landau/physics/cell_kernels.h>
#include <landau/physics/constants.h>

/// @file
/// The point functors of the kinetic equation, for one species at a pack of vertices.

namespace Landau
{
using Flux = Tensor<2, Pack>;

struct Integrand
{
  Pack value;
  Flux flux;
};

struct UsesValuesAndGradients
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = evaluation_flags;
};

/// The number of a cell's point @p q among all points of the mesh.
template <class Evaluator>
LANDAU_INLINE int point_index(const Evaluator *phi, const int q)
{
  return phi->get_current_cell_index() * Evaluator::n_q_points + q;
}

/// D g for the symmetric D whose entries rr, rz, zz start at @p diffusion.
LANDAU_INLINE Flux diffusive_flux(const Lanes<const double> &diffusion, const Flux &g)
{
  const Pack rz = diffusion[1];
  return {{diffusion[0] * g[0] + rz * g[1], rz * g[0] + diffusion[2] * g[1]}};
}

LANDAU_INLINE Flux advective_flux(const Lanes<const double> &drag, const Pack f)
{
  return {{drag[0] * f, drag[1] * f}};
}

/// step × (D ∇F − K F) of collisions.
class CollisionFlux
{
public:
  LANDAU_INLINE CollisionFlux(const PackTeam &team, const CoefficientData &coefficients,
                              const SpeciesLayout &layout, const int species, const Pack step)
  {
    if (coefficients.integrals) {
      diffusion = team.lanes(coefficients.integrals).from(layout.first_integral);
      drag = diffusion.from(3 * layout.n_points);
      diffusion_factor = step * team.lanes(coefficients.factors)[2 * species];
      drag_factor = -step * team.lanes(coefficients.factors)[2 * species + 1];
    }
  }

  LANDAU_INLINE bool exists() const { return diffusion.data != nullptr; }

  LANDAU_INLINE Flux operator()(const int point, const Pack f, const Flux &gradient) const
  {
    return diffusive_flux(diffusion.from(3 * point), gradient) * diffusion_factor +
           advective_flux(drag.from(2 * point), drag_factor * f);
  }

private:
  Lanes<const double> diffusion = {}, drag = {};
  Pack diffusion_factor = {}, drag_factor = {};
};

/// Applies a WeakForm. Unless @p is_general, it has collision integrals and nothing pointwise, and
/// its loop over points has no branch.
template <bool is_general>
class KineticForm : public UsesValuesAndGradients
{
public:
  LANDAU_INLINE KineticForm(const PackTeam &team, const WeakForm &form, const SpeciesLayout &layout,
                            const int species)
      : mass(form.mass_factor), with_source(form.with_source),
        step(form.step ? form.step_factor * team.lanes(form.step)[0] : Pack{}),
        collisions(team, form.coefficients, layout, species, step)
  {
    if (form.coefficients.acceleration)
      kick = step * team.lanes(form.coefficients.acceleration)[species];
    if (is_general && form.coefficients.pointwise)
      pointwise =
          team.lanes(form.coefficients.pointwise).from(Pointwise::n_rows * layout.first_point);
  }

  /// What values and gradients are tested with at a point, but for the factor 2πr.
  LANDAU_INLINE Integrand at(const int point, const Pack f, const Flux &gradient) const
  {
    Pack value = mass * f;
    Flux flux = !is_general || collisions.exists() ? collisions(point, f, gradient) : Flux{};
    flux[1] -= kick * f;
    if (is_general && pointwise.data) {
      const Lanes<const double> c = pointwise.from(Pointwise::n_rows * point);
      flux = flux + (diffusive_flux(c.from(Pointwise::diffusion), gradient) +
                     advective_flux(c.from(Pointwise::drag), -f)) *
                        step;
      value += step * (c[Pointwise::loss] * f - (with_source ? c[Pointwise::source] : Pack{}));
    }
    return {value, flux};
  }

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Integrand integrand = at(point_index(phi, q), phi->get_value(q), phi->get_gradient(q));
    const double circumference = 2 * Constants::pi * phi->get_quadrature_point(q)[0];
    phi->submit_value(integrand.value * circumference, q);
    phi->submit_gradient(integrand.flux * circumference, q);
  }

private:
  double mass;
  bool with_source;
  Pack step, kick = {};
  CollisionFlux collisions;
  Lanes<const double> pointwise = {};
};

/// Applies FrozenCoefficients, or the transpose of their matrix.
template <bool transpose>
struct FrozenForm : UsesValuesAndGradients
{
  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Lanes<const double> c =
        points.from(FrozenCoefficients::rows_per_point * point_index(phi, q));
    const Lanes<const double> velocity = c.from(FrozenCoefficients::velocity);
    const Pack f = phi->get_value(q), value = c[FrozenCoefficients::reaction] * f;
    const Flux gradient = phi->get_gradient(q);
    const Flux flux = diffusive_flux(c.from(FrozenCoefficients::diffusion), gradient);
    phi->submit_value(
        transpose ? value + velocity[0] * gradient[0] + velocity[1] * gradient[1] : value, q);
    phi->submit_gradient(transpose ? flux : flux + advective_flux(velocity, f), q);
  }

  Lanes<const double> points;
};

/// The collision term on a Maxwellian M, less the same with the exact ∇M = −(x − u) M / σ².
struct BalanceForm
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = EvaluationFlags::gradients;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Tensor<2, double> x = phi->get_quadrature_point(q);
    const Pack f = phi->get_value(q);
    const Flux gradient_error =
        phi->get_gradient(q) + Flux{{broadcast(x[0]), x[1] - drift}} * (f * inverse_variance);
    phi->submit_gradient(
        collisions(point_index(phi, q), f, gradient_error) * (2 * Constants::pi * x[0]), q);
  }

  CollisionFlux collisions;
  Pack drift, inverse_variance;
};
} // namespace Landau
