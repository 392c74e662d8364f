#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <span>
#include <vector>

namespace Landau
{
/// A Gauss point of a 2V mesh.
struct GridPoint
{
  double r, z;
  /// With the factor 2πr.
  double weight;
  /// The geometric mean of its cell's edges.
  double cell_width;
};

/// The basis function of an unknown at a point.
struct BasisSample
{
  int dof;
  double value, d_r, d_z;
};

/// The Gauss points of a 2V mesh and the basis functions there, on the host, for building tables.
/// Points are numbered cell by cell.
struct GridQuadrature
{
  explicit GridQuadrature(const MeshTables &mesh);

  int n_points() const { return static_cast<int>(points.size()); }

  /// An unknown may appear more than once, if nodes hang on it.
  std::span<const BasisSample> samples_at(const int point) const
  {
    return {samples.data() + sample_starts[point], samples.data() + sample_starts[point + 1]};
  }

  MeshTables mesh;
  std::vector<GridPoint> points;
  std::vector<int> sample_starts = {0};
  std::vector<BasisSample> samples;

  /// Images under z → −z. Both are empty unless the cells pair up under it.
  std::vector<int> mirror_point, mirror_dof;

  /// The largest |r| or |z|, and the shortest edge.
  double extent = 0;
  double min_cell_size = 0;
};
} // namespace Landau
