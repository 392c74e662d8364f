#pragma once

#include <landau/simulation/collider.h>
#include <landau/simulation/point_values.h>

namespace Landau
{
/// Values of an axisymmetric f at the centres of equal cells, as [across][parallel].
struct UniformGrid
{
  int n_parallel, n_across;
  /// v_∥ runs from minus this to this, in m/s.
  double parallel_extent;
  /// v_⊥ in m/s, or μ = m v_⊥²/2B in J/T, runs from 0 to this.
  double across_extent;
  /// B in T for a grid in μ, and 0 for one in v_⊥.
  double magnetic_field = 0;
};

/// Carries one species at one vertex between a host code's f and the nodes of a Collider, on the
/// host.
///
/// Both ways keep density, momentum and both energies to round-off. The way back takes the *change*
/// at the nodes, so that nothing diffuses where collisions do nothing. What lies beyond the nodes
/// does not collide. Arrays of nodes hold the species' unknowns, and each scale is the vertex's.
class HostTransfer
{
public:
  /// The @p collider must outlive this.
  HostTransfer(const Collider &collider, int species);

  /// Sets @p nodes by cubic interpolation of @p values.
  void from_grid(std::span<double> nodes, std::span<const double> values, const UniformGrid &grid,
                 double scale = 1);

  /// Adds @p change to the @p values that the nodes were made of.
  void add_to_grid(std::span<double> values, std::span<const double> change,
                   const UniformGrid &grid, double scale = 1);

  /// Sets @p nodes to M f, for particles with @p weights in m⁻³. Collider::apply_inverse_mass()
  /// then gives f, for all species and vertices at once.
  void from_particles(std::span<double> nodes, std::span<const Velocity> velocities,
                      std::span<const double> weights, double scale = 1);

  /// Adds @p change to the @p weights that the nodes @p f were made of.
  void add_to_particles(std::span<double> weights, std::span<const Velocity> velocities,
                        std::span<const double> f, std::span<const double> change,
                        double scale = 1);

private:
  /// A particle or a cell within the mesh, in its coordinates.
  struct Site
  {
    std::size_t index;
    Monomials monomials;
    /// Of #basis.
    std::size_t begin, end;
  };

  void locate(std::span<const Velocity> velocities, double scale);

  /// Also fills #volumes. It keeps its work for the next call with the same arguments.
  void locate(const UniformGrid &grid, double scale);

  double value_at(const Site &site, std::span<const double> nodes) const;

  /// Adds @p increments, one for each site, to @p values, with the moments of @p change.
  void add(std::span<double> values, std::vector<double> increments, std::span<const double> change,
           double scale) const;

  void require_sizes(std::size_t n_nodes, std::size_t n_values, std::size_t n_sites) const;

  const MeshTables &mesh;
  double mass, unit, relativity;
  std::vector<Monomials> node_monomials, node_integrals;
  PointValues point_values;

  std::vector<Site> sites;
  std::vector<PointValues::Weight> basis;
  /// For each site, the particles that a value of 1 stands for.
  std::vector<double> volumes;
  std::vector<double> located_grid;
};
} // namespace Landau
