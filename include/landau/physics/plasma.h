#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <optional>
#include <string>
#include <vector>

namespace Landau
{
struct Species
{
  std::string name;
  /// In kg.
  double mass = 0;
  /// In elementary charges.
  double charge = 0;
  /// Index into Plasma::grids.
  int grid = 0;
};

/// An axisymmetric velocity grid with coordinates x = (r, z).
struct VelocityGrid
{
  MeshTables mesh;
  /// The velocity in m/s that x = 1 stands for, before a vertex's own scale; see Batch.
  double unit = 1;
};

/// Velocity scales on a grid's ladder differ by powers of 2^(1 / levels_per_octave).
inline constexpr int levels_per_octave = 4;

/// What all vertices of a batch have in common.
struct Plasma
{
  std::vector<Species> species;
  std::vector<VelocityGrid> grids;

  /// lnΛ of every pair. Without it each pair and vertex gets the NRL formulary's value for its
  /// densities and temperatures at the start of the step.
  std::optional<double> coulomb_logarithm;

  /// Matched initial moments, the self term, smoothing between grids and the balance on each
  /// species' Maxwellian; see doc/method.md.
  bool corrections = true;

  int n_species() const { return static_cast<int>(species.size()); }
  int n_grids() const { return static_cast<int>(grids.size()); }
  const MeshTables &mesh_of(const int a) const { return grids[species[a].grid].mesh; }

  /// A vertex's unknowns are those of species 0, then those of species 1, and so on.
  int first_unknown(int a) const;
  int n_unknowns() const { return first_unknown(n_species()); }

  /// Throws an Error that names the first thing wrong, such as a space that does not hold v².
  void validate() const;
};

/// A drifting bi-Maxwellian.
struct BiMaxwellian
{
  /// In m⁻³.
  double density = 0;
  /// In eV.
  double parallel_temperature = 0;
  double perpendicular_temperature = 0;
  /// Mean v_z in m/s.
  double drift = 0;

  double temperature() const { return (parallel_temperature + 2 * perpendicular_temperature) / 3; }
};

/// ∫f, ∫m v_z f, ∫m v_z² f/2 and ∫m v_⊥² f/2 of one species, in SI units.
struct Moments
{
  double density = 0;
  double momentum = 0;
  double parallel_energy = 0;
  double perpendicular_energy = 0;

  double energy() const { return parallel_energy + perpendicular_energy; }

  /// The bi-Maxwellian with these moments, for particles of the given mass.
  BiMaxwellian bi_maxwellian(double mass) const;
};
} // namespace Landau
