#pragma once

#include <landau/matrix_free/constraint_rows.h>

#include <array>

namespace Landau
{
/// A continuous Q_p space on axis-aligned cells, as flat host arrays.
///
/// Nodes are Gauss-Lobatto points. Only free nodes are unknowns; a hanging node is a row of the
/// constraint map, which gives its value as a weighted sum of unknowns.
struct MeshTables
{
  int dim = 0;
  int degree = 0;
  /// Number of unknowns.
  int n_dofs = 0;

  /// Lowest corner, as [cell][direction].
  std::vector<double> cell_origins;
  /// Edge lengths, as [cell][direction].
  std::vector<double> cell_sizes;
  /// As [cell][node], the first direction fastest. An entry i ≥ 0 is an unknown; i < 0 is row
  /// −1 − i of the constraint map.
  std::vector<int> cell_dofs;

  ConstraintRows constraints;

  int n_cells() const { return dim > 0 ? static_cast<int>(cell_sizes.size()) / dim : 0; }

  /// (degree + 1)^dim, which is also the number of Gauss points of a cell.
  int dofs_per_cell() const;

  int n_points() const { return n_cells() * dofs_per_cell(); }

  /// Calls visit(unknown, weight) for each unknown that makes up an entry of cell_dofs.
  template <class Visitor>
  void for_each_unknown(const int entry, const Visitor &visit) const
  {
    constraints.map().for_each_unknown(entry, visit);
  }

  /// Position of each unknown, as [unknown][direction].
  std::vector<double> node_coordinates() const;

  /// Moves @p cell on to one that holds @p x, and returns the coordinates of x in it, from 0 to 1.
  /// There are none outside the mesh.
  std::optional<std::array<double, 3>> find_cell(int &cell, const std::array<double, 3> &x) const;

  /// Throws an Error unless the arrays fit each other and every index is in range.
  void validate() const;

  bool operator==(const MeshTables &) const = default;
};
} // namespace Landau
