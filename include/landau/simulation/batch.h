#pragma once

#include <landau/physics/ledger.h>
#include <landau/physics/per_vertex.h>
#include <landau/physics/plasma.h>

namespace Landau
{
/// The ratio between the velocity scales of two grids that are @p n_levels apart.
LANDAU_INLINE double level_ratio(const int n_levels)
{
  return std::exp2(static_cast<double>(n_levels) / levels_per_octave);
}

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
  /// As (vertex, ledger_entry()), or empty. Each step adds to it.
  DeviceView<double **> ledger = {};

  int n_vertices() const { return static_cast<int>(f.extent(0)); }

  /// The s of @p grid at each vertex, on the host.
  std::vector<double> velocity_scales(const Plasma &plasma, int grid) const;

  /// Vertices @p begin to @p end − 1, in the same memory.
  Batch slice(int begin, int end) const;
};

/// A batch that owns its memory, with f = 0, scale 1 and level 0.
Batch make_batch(const Plasma &plasma, int n_vertices);

/// A Batch::ledger of zeros.
DeviceView<double **> make_ledger(const Plasma &plasma, int n_vertices);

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

  Conditions slice(const int begin, const int end) const
  {
    return {electric_field.slice(begin, end),
            time.slice(begin, end),
            {transverse_field[0].slice(begin, end), transverse_field[1].slice(begin, end)}};
  }
};
} // namespace Landau
