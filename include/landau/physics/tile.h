#pragma once

#include <landau/physics/discretization.h>

#include <span>

namespace Landau
{
/// The vertices that are worked on together. They have the same ratios of velocity scales.
/// Each member has a column for each vertex, and one row unless noted.
struct Tile
{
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

  /// Batch::level of one of the vertices, on the host.
  std::span<const int> levels;
};
} // namespace Landau
