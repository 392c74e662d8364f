#pragma once

#include <landau/physics/tile.h>

namespace Landau
{
/// What is reported of a species besides its Moments, in SI units.
struct Diagnostics
{
  /// ∫q v_z f.
  double current;
  /// The flux along z of kinetic energy, in the frame of the drift.
  double heat_flux;
  /// −∫f ln f over the part where f > 0, with f in s³/m⁶.
  double entropy;
  /// ∫max(−f, 0) over the density.
  double negative_share;
  /// See runaway_density().
  double runaway_density;
  /// E_z, as the terms have set it.
  double electric_field;
};

/// A row for each species, of Tile::f by the cells' Gauss rule.
void compute_diagnostics(Rows<Diagnostics> diagnostics, const Discretization &discretization,
                         const Tile &tile);
} // namespace Landau
