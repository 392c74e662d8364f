#pragma once

#include <landau/physics/point_interaction.h>

namespace Landau
{
/// The Beliaev-Budker kernel between the points of two grids, on the host:
///
///     U = r² (w² I − u u − u'u' + r (u u' + u'u)) / (γ γ' w³),
///     r = γ γ' − u·u'/c²,   w = c √(r² − 1).
///
/// It is neither homogeneous nor invariant under translation. A point enters with the u that
/// belongs to its GridQuadrature::velocities(), and smoothing goes by the invariant distance w.
class RelativisticInteraction
{
public:
  /// The arguments are those of GridPair and PointInteraction.
  RelativisticInteraction(const GridQuadrature &target, const GridQuadrature &source, double ratio,
                          double relativity, double smoothing);

  PairTensors<double> operator()(int target_point, int source_point) const;

private:
  /// In the target's coordinates.
  struct Point
  {
    Velocity u;
    double gamma, cell_width;
  };

  std::vector<Point> list_points(const GridQuadrature &grid, double ratio) const;

  /// (r − 1) c², without cancellation.
  double excess(const Point &a, const Point &b) const;

  Tensor<3, Velocity> kernel(const Point &a, const Point &b) const;
  PairTensors<double> between_rings(const Point &a, const Point &b) const;

  int dim;
  double relativity, smoothing;
  std::vector<Point> targets, sources;
};
} // namespace Landau
