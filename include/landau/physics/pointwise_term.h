#pragma once

#include <landau/physics/constants.h>
#include <landau/physics/term.h>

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
};

/// The coefficients of ∂f/∂t = ∇·(D ∇f − K f) − ν f + S at a PhasePoint, in SI units, with r the
/// perpendicular and z the parallel direction.
struct PointCoefficients
{
  double diffusion_rr = 0, diffusion_rz = 0, diffusion_zz = 0;
  double drag_r = 0, drag_z = 0;
  double loss_rate = 0;
  double source = 0;
};

/// The term given by `KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &) const`.
template <class Formula>
class PointwiseTerm : public Term
{
  static_assert(std::is_invocable_r_v<PointCoefficients, const Formula &, const PhasePoint &>,
                "A formula needs PointCoefficients operator()(const PhasePoint &) const.");

public:
  explicit PointwiseTerm(const Formula &formula) : formula(formula) {}

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override
  {
    const Vector all_rows = sum.pointwise();
    const Formula coefficients_at = formula;
    const GridPoint *points = discretization.data.points;
    for (int a = 0; a < discretization.data.n_species; ++a) {
      const SpeciesLayout species = discretization.species[a];
      for_each_index(
          "Landau::PointwiseTerm::add", species.n_points * tile.columns.count,
          KOKKOS_LAMBDA(const int index) {
            const int q = species.first_point + index / tile.columns.count;
            const int vertex = index % tile.columns.count;
            const ConstVector thermal = tile.thermal.from(Thermal::n_rows * a);
            const double s = tile.scales(species.grid, vertex);
            const PointCoefficients c = coefficients_at(PhasePoint{
                .v_perpendicular = s * points[q].r,
                .v_parallel = s * points[q].z,
                .species = a,
                .mass = species.mass,
                .charge = species.charge,
                .vertex = tile.index(0, vertex),
                .time = tile.time(0, vertex),
                .density = thermal(Thermal::density, vertex),
                .drift = s * thermal(Thermal::drift, vertex),
                .temperature = species.mass * s * s * thermal(Thermal::parallel_variance, vertex) /
                               Constants::electron_volt});
            const Vector rows = all_rows.from(Pointwise::n_rows * q);
            rows(Pointwise::diffusion, vertex) += c.diffusion_rr / (s * s);
            rows(Pointwise::diffusion + 1, vertex) += c.diffusion_rz / (s * s);
            rows(Pointwise::diffusion + 2, vertex) += c.diffusion_zz / (s * s);
            rows(Pointwise::drag, vertex) += c.drag_r / s;
            rows(Pointwise::drag + 1, vertex) += c.drag_z / s;
            rows(Pointwise::loss, vertex) += c.loss_rate;
            rows(Pointwise::source, vertex) += c.source * s * s * s;
          });
    }
  }

private:
  Formula formula;
};
} // namespace Landau
