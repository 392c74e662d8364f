#pragma once

#include <landau/simulation/batch_operator.h>

#include <cmath>

namespace Landau
{
/// Where one species of one vertex lies in velocity space, and on its grid. All is zero for an
/// empty one.
struct Footprint
{
  /// In m⁻³.
  double density = 0;
  /// Mean velocity in m/s.
  Velocity drift = {};
  /// T_∥/m and T_⊥/m in m²/s².
  double parallel_variance = 0;
  double perpendicular_variance = 0;
  /// The speed in m/s up to which the grid reaches in every direction.
  double grid_radius = 0;
  /// The highest node, moved to the axis in 2V, and the √(T/m) of a Maxwellian with this density
  /// and height, in m/s. Unlike the moments, they see a cold core beneath a long tail.
  Velocity peak_position = {};
  double peak_width = 0;
  /// The share of ∫v²|f| that lies in the outer tenth of the grid.
  double edge_share = 0;
  /// ∫max(−f, 0) over ∫|f|.
  double negative_share = 0;
  /// The half width in m/s of the box that holds all but 0.1% of the energy, in sixteenths of the
  /// grid.
  double tail_radius = 0;
  Totals totals = {};

  /// Also of a vertex that has failed.
  LANDAU_INLINE bool is_empty() const { return density == 0; }

  /// Mean v².
  LANDAU_INLINE double mean_square() const
  {
    return drift.norm_square() + parallel_variance + 2 * perpendicular_variance;
  }

  /// The distance from the axes that f spans within @p n_widths standard deviations.
  LANDAU_INLINE double reach(const double n_widths) const
  {
    return std::fmax(std::abs(drift[2]) + n_widths * std::sqrt(parallel_variance),
                     std::fmax(std::abs(drift[0]), std::abs(drift[1])) +
                         n_widths * std::sqrt(perpendicular_variance));
  }
};

/// As (vertex, species).
using Footprints = DeviceView<Footprint **>;

/// A host copy of the footprints of one vertex.
std::vector<Footprint> footprints_of(const Footprints &footprints, int vertex);

/// The footprint of an exact bi-Maxwellian, on no grid.
Footprint make_footprint(const BiMaxwellian &state, double mass);

/// The distance from the origin up to which @p mesh reaches along every axis.
double inner_radius(const MeshTables &mesh);

/// Measures the footprints of a batch in one pass over f, and leaves them on the device.
///
/// The checks between two steps read only footprints, so they cost little beside a step.
class Survey
{
public:
  explicit Survey(BatchOperator &batch_operator);

  /// Resizes @p footprints if need be.
  void measure(Footprints &footprints, const Batch &batch) const;

  /// The linear functionals that one unknown enters, in mesh coordinates.
  struct Weights
  {
    Monomials moments;
    /// Lumped weight of v², and the same if the node is near the edge.
    double lumped_square, edge_square;
    /// See Footprint::peak_position.
    Velocity position;
    /// The sixteenth of the radius that the node lies in.
    int shell;
  };

  struct SpeciesData
  {
    int begin, end, grid;
    double unit, mesh_radius, mass, relativity;
  };

private:
  DeviceView<Weights *> weights;
  DeviceView<SpeciesData *> species;
};
} // namespace Landau
