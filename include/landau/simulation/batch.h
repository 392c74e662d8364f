#pragma once

#include <landau/base/kokkos.h>
#include <landau/physics/plasma.h>

namespace Landau
{
/// The distribution functions at many spatial vertices, as views of the caller's memory.
///
/// On grid g of vertex i the velocity is v = s x, where x is the mesh coordinate and
///
///     s = Plasma::grids[g].unit × scale(i) × 2^(level(i, g) / levels_per_octave).
///
/// The stored values are F = s³ f in m⁻³, so that ∫F d³x is the density. Vertices whose levels have
/// the same differences share their collision tables.
struct Batch
{
  /// As (vertex, unknown); see Plasma::first_unknown().
  DeviceView<double **> f;
  /// As (vertex). Empty stands for 1.
  DeviceView<double *> scale;
  /// As (vertex, grid). Empty stands for 0.
  DeviceView<int **> level;
  /// The number by which terms know vertex 0.
  int first_vertex = 0;

  int n_vertices() const { return static_cast<int>(f.extent(0)); }

  /// Vertices @p begin to @p end − 1, in the same memory.
  Batch slice(int begin, int end) const;
};

/// A batch that owns its memory, with f = 0, scale 1 and level 0.
Batch make_batch(const Plasma &plasma, int n_vertices);

/// A number that is the same at every vertex, or an array with one for each.
struct PerVertex
{
  PerVertex(const double value = 0) : uniform(value) {}
  PerVertex(const DeviceView<const double *> &array) : values(array) {}
  PerVertex(const DeviceView<double *> &array) : values(array) {}

  LANDAU_INLINE double operator()(const int vertex) const
  {
    return values.size() > 0 ? values(vertex) : uniform;
  }

  double uniform = 0;
  DeviceView<const double *> values;
};

/// What drives the vertices during one step.
struct Conditions
{
  /// E_z in V/m.
  PerVertex electric_field;
  /// Time in s at the start of the step. Terms are evaluated at its end.
  PerVertex time;
  /// E_x and E_y, in 3V.
  std::array<PerVertex, 2> transverse_field = {};

  LANDAU_INLINE Velocity field_at(const int vertex) const
  {
    return {{transverse_field[0](vertex), transverse_field[1](vertex), electric_field(vertex)}};
  }
};
} // namespace Landau
