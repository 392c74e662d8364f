#pragma once

#include <landau/base/work_share.h>
#include <landau/matrix_free/mesh_tables.h>
#include <landau/physics/velocity_space.h>

#include <array>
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

/// A velocity grid with the coordinates (r, z) of an axisymmetric f, or (x, y, z).
struct VelocityGrid
{
  MeshTables mesh;
  /// The velocity in m/s that x = 1 stands for, before a vertex's own scale; see Batch.
  double unit = 1;
};

/// Velocity scales on a grid's ladder differ by powers of 2^(1 / levels_per_octave).
inline constexpr int levels_per_octave = 4;

/// How the species collide with each other.
enum class Collisions
{
  full,
  /// About the Maxwellians that have their moments at the start of each step.
  linearized,
  /// Not at all: only terms act on them, such as backgrounds.
  test_particle
};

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

  /// Bounds the error of D and K, relative to their maxima, on grids that are too large for tables.
  /// Without it, 1e-6 with corrections and 1e-8 without. 0 sums over all pairs of points.
  std::optional<double> sum_tolerance;

  /// In 3V, particles may collide by another power law than Coulomb's, whose exponent is −3. U is
  /// then Landau's times (|u| / reference_speed)^(kernel_exponent + 3), with speeds in m/s.
  double kernel_exponent = -3;
  double reference_speed = 1;

  /// Ranks that hold the same batch can share the sums on grids that are too large for tables.
  WorkShare work_share = {};

  Collisions collisions = Collisions::full;

  /// Whether grids cover u = p/m, and particles collide by the Beliaev-Budker kernel. That has no
  /// scaling law, so each Batch::scale must be 1 and each Batch::level 0.
  bool is_relativistic = false;

  /// For a u in units of @p scale m/s; see relativity.h.
  double relativity(const double scale = 1) const
  {
    return is_relativistic ? scale * scale / (Constants::speed_of_light * Constants::speed_of_light)
                           : 0;
  }

  int dimension() const { return grids.front().mesh.dim; }
  bool is_coulomb() const { return kernel_exponent == -3; }

  int n_species() const { return static_cast<int>(species.size()); }
  int n_grids() const { return static_cast<int>(grids.size()); }
  const MeshTables &mesh_of(const int a) const { return grids[species[a].grid].mesh; }

  /// A vertex's unknowns are those of species 0, then those of species 1, and so on.
  int first_unknown(int a) const;
  int n_unknowns() const { return first_unknown(n_species()); }

  /// Throws an Error unless there is a species @p a.
  void require_species(int a) const;

  /// Throws an Error that names the first thing wrong, such as a space that does not hold v².
  void validate() const;
};

/// A drifting bi-Maxwellian; in a relativistic plasma, a Maxwell-Jüttner distribution.
struct BiMaxwellian
{
  /// In m⁻³.
  double density = 0;
  /// In eV.
  double parallel_temperature = 0;
  double perpendicular_temperature = 0;
  /// Mean v_z in m/s.
  double drift = 0;
  /// Mean v_x and v_y, in 3V.
  std::array<double, 2> transverse_drift = {};

  Velocity mean_velocity() const { return {{transverse_drift[0], transverse_drift[1], drift}}; }

  double temperature() const { return (parallel_temperature + 2 * perpendicular_temperature) / 3; }
};

/// ∫f, ∫m v_z f, ∫m v_z² f/2 and ∫m v_⊥² f/2 of one species, in SI units. See Monomials for a
/// relativistic plasma.
struct Moments
{
  double density = 0;
  double momentum = 0;
  double parallel_energy = 0;
  double perpendicular_energy = 0;
  /// ∫m v_x f and ∫m v_y f, in 3V.
  std::array<double, 2> transverse_momentum = {};

  Velocity momentum_vector() const
  {
    return {{transverse_momentum[0], transverse_momentum[1], momentum}};
  }
  double energy() const { return parallel_energy + perpendicular_energy; }

  /// The bi-Maxwellian with these moments, for particles of the given mass and
  /// Plasma::relativity().
  BiMaxwellian bi_maxwellian(double mass, double relativity = 0) const;
};
} // namespace Landau
