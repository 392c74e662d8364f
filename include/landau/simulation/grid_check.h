#pragma once

#include <landau/simulation/survey.h>

#include <string>

namespace Landau
{
/// Tells whether grids can hold the species that live on them.
///
/// Moments are conserved on any grid, so nothing else shows that rates have become wrong.
class GridCheck
{
public:
  enum class Fault
  {
    none,
    /// The grid ends within the bulk of f.
    too_small,
    /// The cells around the peak of f are wide beside the peak.
    too_coarse,
    /// A tail has piled up at the edge.
    tail_at_edge,
    /// f oscillates.
    negative
  };

  /// The moments and the peak of a species for which @p has_one_peak is false say nothing of its
  /// reach and width.
  explicit GridCheck(const Plasma &plasma, const std::vector<bool> &has_one_peak = {});

  /// The vertices of which some species has a fault, in ascending order.
  std::vector<int> find_faults(const Footprints &footprints) const;

  /// Names the first species of @p vertex that has a fault, the fault and the remedy, which
  /// depends on whether its grid is @p movable.
  std::string explain(const Footprints &footprints, int vertex,
                      const std::vector<bool> &movable) const;

  /// A cell in which a peak may lie, in units of the grid's radius. In 2V those are on the axis.
  struct Cell
  {
    Velocity low, high;
    /// The least standard deviation that it resolves.
    double resolution;
  };

private:
  std::vector<Species> species;
  /// Scales the limits on the shares at the edge and below zero.
  double leniency;
  /// As (species, cell), padded with cells that resolve everything. A species without one peak has
  /// only those.
  DeviceView<Cell **> cells;
};
} // namespace Landau
