#pragma once

#include <landau/base/host_matrix.h>
#include <landau/matrix_free/mesh_tables.h>
#include <landau/physics/velocity_space.h>

#include <vector>

namespace Landau
{
/// A Gauss point of a velocity mesh.
struct GridPoint
{
  Velocity v;
  /// With the volume_factor().
  double weight;
  /// The geometric mean of its cell's edges.
  double cell_width;
};

/// The basis functions that are not zero on a cell, with the hanging nodes resolved.
struct CellBasis
{
  std::vector<int> dofs;
  /// As (point, dof), and as (dim × point + direction, dof).
  HostMatrix values, gradients;
};

/// The Gauss points of a velocity mesh and the basis functions there, on the host, for building
/// tables. Points are numbered cell by cell.
struct GridQuadrature
{
  explicit GridQuadrature(const MeshTables &mesh);

  int n_points() const { return static_cast<int>(points.size()); }

  CellBasis basis_of(int cell) const;

  /// The particles' velocity at each point. With @p relativity it is the gradient of the
  /// interpolant of the energy, since only a kernel that annihilates differences of these conserves
  /// energy.
  std::vector<Velocity> velocities(double relativity) const;

  MeshTables mesh;
  std::vector<GridPoint> points;
  /// The 1D basis on the unit interval, as [point][node].
  std::vector<double> shape_values, shape_slopes;

  /// The images of points and unknowns when one coordinate changes its sign.
  struct Mirror
  {
    std::vector<int> points, dofs;
  };

  /// For each direction. It is empty unless the cells pair up under it.
  std::vector<Mirror> mirrors;

  /// The corners of the bounding box.
  Velocity low, high;
  /// The largest coordinate in magnitude, and the shortest edge.
  double extent = 0;
  double min_cell_size = 0;
};
} // namespace Landau
