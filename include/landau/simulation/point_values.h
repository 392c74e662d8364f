#pragma once

#include <landau/physics/plasma.h>

#include <span>

namespace Landau
{
/// Evaluates functions on a velocity mesh at any points, on the host. It is fastest for a sequence
/// of near points.
class PointValues
{
public:
  struct Weight
  {
    int unknown;
    double value;
  };

  explicit PointValues(const MeshTables &mesh);

  /// The basis functions that are not zero at @p v, in mesh coordinates; none outside the mesh. In
  /// 2V, r = |(v_x, v_y)|.
  const std::vector<Weight> &weights_at(const Velocity &v);

  double operator()(std::span<const double> f, const Velocity &v);

private:
  const MeshTables &mesh;
  std::vector<double> nodes, factors;
  std::vector<Weight> weights;
  int cell = 0;
};
} // namespace Landau
