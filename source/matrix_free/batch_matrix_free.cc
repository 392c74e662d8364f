#include <landau/matrix_free/batch_matrix_free.h>
#include <landau/matrix_free/colouring.h>

namespace Landau
{
BatchMatrixFree::BatchMatrixFree(const MeshTables &mesh)
    : mesh_dim(mesh.dim), mesh_degree(mesh.degree)
{
  const SpaceTables space(mesh, 1, gauss_rule(mesh.degree + 1));
  storage = PackStorage<double>(space, space.cells, {});

  // A lone worker needs no colours, and does best in the mesh's own order.
  const std::vector<int> colours = on_gpu ? colour_cells(mesh) : std::vector<int>(mesh.n_cells());
  std::vector<int> starts = {0}, order;
  for (int colour = 0; order.size() < colours.size(); ++colour) {
    for (int cell = 0; cell < mesh.n_cells(); ++cell)
      if (colours[cell] == colour)
        order.push_back(cell);
    starts.push_back(static_cast<int>(order.size()));
  }
  colour_starts = to_device("Landau::BatchMatrixFree::colour_starts", starts);
  cells = to_device("Landau::BatchMatrixFree::cells", order);
}
} // namespace Landau
