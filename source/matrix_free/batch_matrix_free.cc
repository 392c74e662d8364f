#include <landau/matrix_free/batch_matrix_free.h>
#include <landau/matrix_free/colouring.h>

#include <algorithm>
#include <numeric>

namespace Landau
{
BatchMatrixFree::BatchMatrixFree(const MeshTables &mesh)
    : mesh_dim(mesh.dim), mesh_degree(mesh.degree)
{
  const SpaceTables space(mesh, 1, gauss_rule(mesh.degree + 1));
  storage = PackStorage<double>(space, space.cells, {});

  // A lone worker needs no colours, and does best in the mesh's own order.
  std::vector<int> of_cell = on_gpu ? colour_cells(mesh) : std::vector<int>(mesh.n_cells());
  std::vector<int> order(mesh.n_cells());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](const int cell) { return of_cell[cell]; });
  std::ranges::sort(of_cell);
  colours = to_device("Landau::BatchMatrixFree::colours", of_cell);
  cells = to_device("Landau::BatchMatrixFree::cells", order);
}
} // namespace Landau
