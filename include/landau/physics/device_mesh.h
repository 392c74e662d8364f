#pragma once

#include <landau/base/error.h>
#include <landau/matrix_free/constraint_rows.h>
#include <landau/matrix_free/mesh_tables.h>

namespace Landau
{
/// The unknowns of a mesh's cells in device memory, for kernels that take the degree at run time.
class DeviceMesh
{
public:
  /// Along an edge of a cell.
  static constexpr int max_nodes = 7;

  explicit DeviceMesh(const MeshTables &mesh)
      : n_local(mesh.dofs_per_cell()),
        entries(to_device("Landau::DeviceMesh::entries", mesh.cell_dofs)),
        starts(to_device("Landau::DeviceMesh::starts", mesh.constraints.starts)),
        dofs(to_device("Landau::DeviceMesh::dofs", mesh.constraints.dofs)),
        weights(to_device("Landau::DeviceMesh::weights", mesh.constraints.weights))
  {
    require(mesh.degree < max_nodes, "A velocity mesh has degree ", mesh.degree,
            "; the highest is ", max_nodes - 1, ".");
  }

  /// Calls visit(unknown, weight) for all that make up @p node of @p cell.
  template <class Visitor>
  LANDAU_INLINE void for_each_unknown(const int cell, const int node, const Visitor &visit) const
  {
    ConstraintMap<double>{starts.data(), dofs.data(), weights.data()}.for_each_unknown(
        entries(cell * n_local + node), visit);
  }

  /// The nodal @p values of a cell, where f(unknown) gives the function.
  template <class Function>
  LANDAU_INLINE void gather(double *values, const int cell, const Function &f) const
  {
    for (int i = 0; i < n_local; ++i) {
      values[i] = 0;
      for_each_unknown(cell, i,
                       [&](const int dof, const double weight) { values[i] += weight * f(dof); });
    }
  }

private:
  int n_local;
  DeviceView<int *> entries, starts, dofs;
  DeviceView<double *> weights;
};
} // namespace Landau
