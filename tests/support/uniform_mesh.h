#pragma once

#include <landau/base/kokkos.h>
#include <landau/matrix_free/mesh_tables.h>

namespace Landau::Testing
{
/// A velocity mesh of radius 1 with @p n_radial_cells equal cells along each half axis, made
/// without deal.II.
inline MeshTables uniform_mesh(const int dim, const int degree, const int n_radial_cells)
{
  const int n = 2 * n_radial_cells;
  const int counts[] = {dim == 2 ? n_radial_cells : n, n, dim == 2 ? 1 : n};
  MeshTables mesh = {.dim = dim, .degree = degree, .n_dofs = 1};
  for (int d = 0; d < dim; ++d)
    mesh.n_dofs *= counts[d] * degree + 1;
  for (int cell = 0; cell < counts[0] * counts[1] * counts[2]; ++cell) {
    const int place[] = {cell % counts[0], cell / counts[0] % n, cell / (counts[0] * n)};
    for (int d = 0; d < dim; ++d) {
      mesh.cell_origins.push_back(1 - 2. * (counts[d] - place[d]) / n);
      mesh.cell_sizes.push_back(2. / n);
    }
    for (int i = 0; i < power(degree + 1, dim); ++i) {
      int dof = 0;
      for (int d = dim - 1; d >= 0; --d)
        dof = dof * (counts[d] * degree + 1) + place[d] * degree +
              i / power(degree + 1, d) % (degree + 1);
      mesh.cell_dofs.push_back(dof);
    }
  }
  return mesh;
}
} // namespace Landau::Testing
