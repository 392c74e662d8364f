#pragma once

#include <landau/physics/interaction.h>

#include <span>

namespace Landau
{
/// A few points of the box [−1, 1]^dim that stand in for all its points, as sources or as targets,
/// towards anything that is a box's width away: U(y − x) ≈ Σ_j c_j(x) U(y − s_j).
///
/// Interpolation on Chebyshev nodes gives such points for any smooth kernel. In 3V, where U is
/// homogeneous and depends on y − x alone, a pivoted QR of its values finds that a fifth of them
/// suffice, for boxes of every size and place.
class BoxSkeleton
{
public:
  /// For sums whose error, relative to their maximum, is within @p tolerance.
  BoxSkeleton(const Interaction &interaction, double tolerance);

  int size() const { return static_cast<int>(points.size()); }

  /// The c_j(x) for some points of the box, as (j, point).
  HostMatrix coefficients(std::span<const Velocity> positions) const;

  std::vector<Velocity> points;
  /// As given.
  double tolerance;

private:
  int dim;
  std::vector<double> nodes;
  /// From the Chebyshev nodes to the points, unless they are the same.
  std::optional<HostMatrix> from_nodes;
};
} // namespace Landau
