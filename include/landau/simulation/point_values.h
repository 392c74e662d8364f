#pragma once

#include <landau/physics/plasma.h>

#include <array>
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
  /// Moves #cell on to one that holds @p x, if there is one.
  bool find_cell(const std::array<double, 3> &x);

  const MeshTables &mesh;
  /// Lagrange polynomial i is scales[i] × Π (x − node) over the other nodes.
  std::vector<double> nodes, scales, factors;
  std::vector<Weight> weights;
  int cell = 0;
};
} // namespace Landau
