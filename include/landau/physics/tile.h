#pragma once

#include <landau/physics/coulomb_logarithm.h>
#include <landau/physics/discretization.h>
#include <landau/physics/ledger.h>

#include <span>

namespace Landau
{
/// The vertices that are worked on together. Each member has a column for each vertex, and one row
/// unless noted.
struct Tile
{
  /// The most sets of ratios of velocity scales in one tile.
  static constexpr int max_ratio_sets = 8;

  Columns columns;
  /// The number by which the caller knows the vertex.
  Rows<const int> index;
  /// The step, and the time at its end, in s.
  ConstVector step, time;
  /// Rows [x, y, z], in V/m.
  ConstVector electric_field;
  /// For each grid, the velocity in m/s of unit length.
  ConstVector scales;
  /// Thermal rows of the isotropic Maxwellians with the moments at the start of the step.
  ConstVector thermal;
  /// As [species][species].
  ConstVector coulomb_logarithms;
  /// The state at the start of the step, until Term::add_fixed_coefficients() returns.
  ConstVector f;
  /// Rows of ledger_entry(), or null.
  Vector ledger;

  /// Batch::level on the host, as [vertex][grid], up to a constant for each vertex. Vertices after
  /// the last one here repeat it.
  std::span<const int> levels;

  /// For each Term::background, the rows of Background::weight() for each species, and then one of
  /// its variance().
  ConstVector backgrounds;
  int n_backgrounds = 0;

  /// Species @p a of @p data at the start of the step.
  LANDAU_INLINE Population population(const Discretization::Data &data, const int a,
                                      const int vertex) const
  {
    const SpeciesLayout &species = data.species[a];
    const ConstVector state = thermal.from(Thermal::n_rows * a);
    const double s = scales(species.grid, vertex);
    return {species.mass, species.charge, state(Thermal::density, vertex),
            species.mass * s * s * state(Thermal::parallel_variance, vertex) /
                Constants::electron_volt};
  }

  LANDAU_INLINE Velocity field(const int vertex) const
  {
    return {{electric_field(0, vertex), electric_field(1, vertex), electric_field(2, vertex)}};
  }
};
} // namespace Landau
