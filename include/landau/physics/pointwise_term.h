#pragma once

#include <landau/physics/constants.h>
#include <landau/physics/term.h>

#include <memory>

namespace Landau
{
/// A point of velocity space, for one species at one vertex, in SI units.
struct PhasePoint
{
  double v_perpendicular, v_parallel;
  /// Index into Plasma::species, with its mass and its charge in elementary charges.
  int species;
  double mass, charge;
  /// Batch::first_vertex plus the index in the batch.
  int vertex;
  /// At the end of the step.
  double time;
  /// The species' moments at the start of the step; the temperature is in eV.
  double density, drift, temperature;
  /// In 2V these are v_perpendicular and 0.
  double v_x, v_y;
  /// The particle's velocity along r, ϕ and z. In a relativistic plasma all v above stand for p/m.
  Velocity velocity;
  /// In V/m.
  Velocity electric_field;
};

/// The coefficients of ∂f/∂t = ∇·(D ∇f − K f) − ν f + S at a PhasePoint, in SI units, with r the
/// perpendicular and z the parallel direction. One formula serves 2V and 3V.
struct PointCoefficients
{
  double diffusion_rr = 0, diffusion_rz = 0, diffusion_zz = 0;
  double drag_r = 0, drag_z = 0;
  double loss_rate = 0;
  double source = 0;
  /// The parts along the azimuth ϕ, which do not act on the axisymmetric f of 2V.
  double diffusion_r_phi = 0, diffusion_phi_phi = 0, diffusion_phi_z = 0, drag_phi = 0;
};

/// The term given by `KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &) const`.
template <class Formula>
class PointwiseTerm : public Term
{
  static_assert(std::is_invocable_r_v<PointCoefficients, const Formula &, const PhasePoint &>,
                "A formula needs PointCoefficients operator()(const PhasePoint &) const.");

public:
  explicit PointwiseTerm(const Formula &formula, const Account account = Account::terms)
      : formula(formula), own_account(account)
  {
  }

  bool is_reentrant() const override { return true; }
  Account account() const override { return own_account; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override
  {
    const Vector all_rows = sum.pointwise();
    const Formula coefficients_at = formula;
    const Discretization::Data data = discretization.data;
    const int dim = data.dim;
    for (int a = 0; a < discretization.data.n_species; ++a) {
      const SpeciesLayout species = discretization.species[a];
      for_each_index(
          "Landau::PointwiseTerm::add", species.n_points * tile.columns.n_vertices,
          KOKKOS_LAMBDA(const int index) {
            const int q = species.first_point + index / tile.columns.n_vertices;
            const int vertex = index % tile.columns.n_vertices;
            const ConstVector thermal = tile.thermal.from(Thermal::n_rows * a);
            const double s = tile.scales(species.grid, vertex);
            const Velocity v = data.points[q].v, velocity = data.velocities[q];
            const double r = std::sqrt(v[0] * v[0] + v[1] * v[1]);
            const double cosine = r > 0 ? v[0] / r : 1, sine = r > 0 ? v[1] / r : 0;
            const PointCoefficients c = coefficients_at(PhasePoint{
                .v_perpendicular = s * r,
                .v_parallel = s * v[2],
                .species = a,
                .mass = species.mass,
                .charge = species.charge,
                .vertex = tile.index(0, vertex),
                .time = tile.time(0, vertex),
                .density = thermal(Thermal::density, vertex),
                .drift = s * thermal(Thermal::drift + 2, vertex),
                .temperature = tile.population(data, a, vertex).temperature,
                .v_x = s * v[0],
                .v_y = s * v[1],
                .velocity = s * Velocity{{cosine * velocity[0] + sine * velocity[1],
                                          cosine * velocity[1] - sine * velocity[0], velocity[2]}},
                .electric_field = tile.field(vertex)});

            // Row d has the components of Cartesian axis d along r, ϕ and z.
            const Tensor<3, Velocity> axes = {
                {{{cosine, -sine, 0}}, {{sine, cosine, 0}}, {{0, 0, 1}}}};
            const Tensor<3, Velocity> diffusion = {
                {{{c.diffusion_rr, c.diffusion_r_phi, c.diffusion_rz}},
                 {{c.diffusion_r_phi, c.diffusion_phi_phi, c.diffusion_phi_z}},
                 {{c.diffusion_rz, c.diffusion_phi_z, c.diffusion_zz}}}};
            const Pointwise place(dim);
            const Vector rows = all_rows.from(place.n_rows * q);
            for (int i = 0; i < dim; ++i) {
              const Velocity &axis = axes[axis_of(dim, i)];
              for (int j = i; j < dim; ++j)
                rows(place.diffusion + symmetric_index(dim, i, j), vertex) +=
                    axis * diffusion * axes[axis_of(dim, j)] / (s * s);
              rows(place.drag + i, vertex) += axis * Velocity{{c.drag_r, c.drag_phi, c.drag_z}} / s;
            }
            rows(place.loss, vertex) += c.loss_rate;
            rows(place.source, vertex) += c.source * s * s * s;
            // Idle columns repeat the last vertex.
            for (int idle = vertex + 1;
                 vertex + 1 == tile.columns.n_vertices && idle < tile.columns.count; ++idle)
              for (int k = 0; k < place.n_rows; ++k)
                rows(k, idle) = rows(k, vertex);
          });
    }
  }

private:
  Formula formula;
  Account own_account;
};

template <class Formula>
std::shared_ptr<Term> make_term(const Formula &formula, const Account account = Account::terms)
{
  return std::make_shared<PointwiseTerm<Formula>>(formula, account);
}
} // namespace Landau
