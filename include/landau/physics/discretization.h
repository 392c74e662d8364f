#pragma once

#include <landau/physics/grid_quadrature.h>
#include <landau/physics/plasma.h>
#include <landau/solvers/nonlinear_problem.h>

namespace Landau
{
/// Where a species lies in the arrays of a tile.
struct SpeciesLayout
{
  int grid;
  int first_row, n_rows;
  int first_point, n_points;
  /// Its first row in CoefficientData::integrals: the rows of D at all points, then those of K.
  int first_integral;
  double mass, charge;
  /// The variances of the narrowest Maxwellian that the mesh can show, and of one that fits it.
  double min_variance, nominal_variance;
  /// In mesh coordinates; see relativity.h.
  double relativity;
};

/// Rows [species][6] that describe drifting bi-Maxwellians in mesh coordinates. The drift has a row
/// for each Cartesian axis.
namespace Thermal
{
inline constexpr int density = 0, parallel_variance = 1, perpendicular_variance = 2, drift = 3;
inline constexpr int n_rows = 6;

/// Stands in for zero: far below any plasma, and far enough from underflow to be squared.
inline constexpr double negligible_density = 1e-100;
} // namespace Thermal

/// The moments of one species at one vertex, from the rows that start with them.
LANDAU_INLINE Monomials load_monomials(const ConstVector rows, const int vertex)
{
  Monomials moments;
  for (int k = 0; k < Monomials::count; ++k)
    moments.values[k] = rows(k, vertex);
  return moments;
}

/// A Plasma laid out for kernels, with the moments of vectors in that layout.
class Discretization
{
public:
  /// Pointers to device memory.
  struct Data
  {
    int dim, n_species;
    const SpeciesLayout *species;
    /// For each row, the monomials at its node and their integrals with its basis function.
    const Monomials *nodes, *integrals;
    /// For each species and point.
    const GridPoint *points;
    /// The GridQuadrature::velocities() there.
    const Velocity *velocities;
  };

  explicit Discretization(const Plasma &plasma);

  /// Rows [species][6] of ∫F × monomial.
  void compute_moments(Vector moments, ConstVector f, const Columns &columns) const;

  /// The same for a weak form, such as a residual.
  void test_with_monomials(Vector moments, ConstVector weak, const Columns &columns) const;

  /// One call of those two.
  struct Projection
  {
    Vector moments;
    ConstVector values;
    bool is_weak = false;
  };

  /// Makes them in one kernel, but for those without values.
  void project(const std::array<Projection, 3> &projections, const Columns &columns) const;

  /// The isotropic Maxwellians with the given moments, as Thermal rows. An empty species gets a
  /// negligible density and a variance that fits its mesh.
  void compute_thermal_state(Vector thermal, ConstVector moments, const Columns &columns) const;

  /// Sets @p f to the nodal values of the bi-Maxwellians in @p thermal.
  void interpolate_maxwellians(Vector f, ConstVector thermal, const Columns &columns) const;

  /// Multiplies @p f by the combination of monomials that gives it the moments of @p thermal.
  void match_moments(Vector f, ConstVector thermal, const Columns &columns) const;

  const GridQuadrature &quadrature_of_grid(const int g) const { return meshes[mesh_of_grid[g]]; }

  const Plasma plasma;
  /// The distinct meshes, and the species on each.
  std::vector<GridQuadrature> meshes;
  std::vector<int> mesh_of_grid;
  std::vector<std::vector<int>> species_on_mesh;

  std::vector<SpeciesLayout> species;
  /// With one Coulomb logarithm, the species of a grid share their collision integrals; else each
  /// has its own. This lists one species for each set of integrals.
  std::vector<int> integral_owners;
  int n_points = 0, n_integral_rows = 0;

  Data data;
  Blocks blocks;

private:
  DeviceView<SpeciesLayout *> device_species;
  DeviceView<Monomials *> nodes, integrals;
  DeviceView<GridPoint *> points;
  DeviceView<Velocity *> velocities;
  DeviceView<int *> block_starts;
  DeviceView<double *> mass_diagonal;
};
} // namespace Landau
