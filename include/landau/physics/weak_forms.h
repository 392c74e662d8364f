#pragma once

#include <landau/matrix_free/fe_evaluation.h>
#include <landau/physics/cell_kernels.h>

/// @file
/// The point functors of the kinetic equation, for one species at a pack of vertices.

namespace Landau
{
template <int dim>
using Flux = Tensor<dim, Pack>;

template <int dim>
struct Integrand
{
  Pack value;
  Flux<dim> flux;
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

template <int dim>
LANDAU_INLINE Flux<dim> load_vector(const Lanes<const double> &rows)
{
  return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return rows[d]; });
}

/// D g for the symmetric D whose entries start at @p diffusion.
template <int dim>
LANDAU_INLINE Flux<dim> diffusive_flux(const Lanes<const double> &diffusion, const Flux<dim> &g)
{
  return make_tensor<dim>([&](const int i) LANDAU_INLINE_LAMBDA {
    return sum_of<dim>([&](const int j) LANDAU_INLINE_LAMBDA {
      return diffusion[symmetric_index(dim, i, j)] * g[j];
    });
  });
}

/// step × (D ∇F − K F) of collisions.
template <int dim>
class CollisionFlux
{
public:
  LANDAU_INLINE CollisionFlux(const PackTeam &team, const CoefficientData &coefficients,
                              const SpeciesLayout &layout, const int species, const Pack step)
  {
    if (coefficients.integrals) {
      diffusion = team.lanes(coefficients.integrals).from(layout.first_integral);
      drag = diffusion.from(n_symmetric(dim) * layout.n_points);
      diffusion_factor = step * team.lanes(coefficients.factors)[2 * species];
      drag_factor = -step * team.lanes(coefficients.factors)[2 * species + 1];
    }
  }

  LANDAU_INLINE bool exists() const { return diffusion.data != nullptr; }

  LANDAU_INLINE Flux<dim> operator()(const int point, const Pack f, const Flux<dim> &gradient) const
  {
    return diffusive_flux(diffusion.from(n_symmetric(dim) * point), gradient) * diffusion_factor +
           load_vector<dim>(drag.from(dim * point)) * (drag_factor * f);
  }

private:
  Lanes<const double> diffusion = {}, drag = {};
  Pack diffusion_factor = {}, drag_factor = {};
};

/// Applies a WeakForm. Unless @p is_general, it has collision integrals and nothing pointwise, and
/// its loop over points has no branch.
template <int dim, bool is_general>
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
      kick = load_vector<n_kicks>(team.lanes(form.coefficients.acceleration)
                                      .from(3 * species + first_drift_axis(dim))) *
             step;
    if (is_general && form.coefficients.pointwise)
      pointwise =
          team.lanes(form.coefficients.pointwise).from(Pointwise(dim).n_rows * layout.first_point);
  }

  /// What values and gradients are tested with at a point, but for the volume_factor().
  LANDAU_INLINE Integrand<dim> at(const int point, const Pack f, const Flux<dim> &gradient) const
  {
    Pack value = mass * f;
    Flux<dim> flux =
        !is_general || collisions.exists() ? collisions(point, f, gradient) : Flux<dim>{};
    LANDAU_UNROLL
    for (int k = 0; k < n_kicks; ++k)
      flux[dim - n_kicks + k] -= kick[k] * f;
    if (is_general && pointwise.data) {
      constexpr Pointwise place(dim);
      const Lanes<const double> c = pointwise.from(place.n_rows * point);
      flux = flux + (diffusive_flux(c.from(place.diffusion), gradient) -
                     load_vector<dim>(c.from(place.drag)) * f) *
                        step;
      value += step * (c[place.loss] * f - (with_source ? c[place.source] : Pack{}));
    }
    return {value, flux};
  }

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Integrand<dim> integrand =
        at(point_index(phi, q), phi->get_value(q), phi->get_gradient(q));
    const double factor = volume_factor(dim, phi->get_quadrature_point(q)[0]);
    phi->submit_value(integrand.value * factor, q);
    phi->submit_gradient(integrand.flux * factor, q);
  }

private:
  static constexpr int n_kicks = 3 - first_drift_axis(dim);

  double mass;
  bool with_source;
  Pack step;
  Flux<n_kicks> kick = {};
  CollisionFlux<dim> collisions;
  Lanes<const double> pointwise = {};
};

/// Applies FrozenCoefficients, or the transpose of their matrix.
template <int dim, bool transpose>
struct FrozenForm : UsesValuesAndGradients
{
  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Lanes<const double> c =
        points.from(FrozenCoefficients::rows_per_point(dim) * point_index(phi, q));
    const Flux<dim> velocity = load_vector<dim>(c.from(n_symmetric(dim))),
                    gradient = phi->get_gradient(q);
    const Pack f = phi->get_value(q), value = c[n_symmetric(dim) + dim] * f;
    const Flux<dim> flux = diffusive_flux(c, gradient);
    phi->submit_value(transpose ? value + velocity * gradient : value, q);
    phi->submit_gradient(transpose ? flux : flux + velocity * f, q);
  }

  Lanes<const double> points;
};

/// The collision term on a Maxwellian M, less the same with the exact ∇M = −(v − u) M / σ².
template <int dim>
struct BalanceForm
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = EvaluationFlags::gradients;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Velocity &velocity = velocities[point_index(phi, q)];
    const auto x = make_tensor<dim>([&](const int d) { return velocity[axis_of(dim, d)]; });
    const Pack f = phi->get_value(q);
    const Flux<dim> gradient_error = phi->get_gradient(q) + (x - drift) * (f * inverse_variance);
    phi->submit_gradient(collisions(point_index(phi, q), f, gradient_error) *
                             volume_factor(dim, phi->get_quadrature_point(q)[0]),
                         q);
  }

  CollisionFlux<dim> collisions;
  Flux<dim> drift;
  Pack inverse_variance;
  const Velocity *velocities;
};
} // namespace Landau
