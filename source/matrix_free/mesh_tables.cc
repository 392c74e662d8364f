#include <landau/base/error.h>
#include <landau/matrix_free/mesh_tables.h>
#include <landau/matrix_free/quadrature.h>

#include <algorithm>
#include <cmath>

namespace Landau
{
int MeshTables::dofs_per_cell() const
{
  int count = 1;
  for (int d = 0; d < dim; ++d)
    count *= degree + 1;
  return count;
}

std::vector<double> MeshTables::node_coordinates() const
{
  const std::vector<double> nodes = gauss_lobatto_points(degree + 1);
  const int n_local = dofs_per_cell();
  std::vector<double> coordinates(static_cast<std::size_t>(n_dofs) * dim);
  for (int cell = 0; cell < n_cells(); ++cell)
    for (int i = 0; i < n_local; ++i)
      if (const int dof = cell_dofs[cell * n_local + i]; dof >= 0)
        for (int d = 0, rest = i; d < dim; ++d, rest /= degree + 1)
          coordinates[dof * dim + d] = cell_origins[cell * dim + d] +
                                       cell_sizes[cell * dim + d] * nodes[rest % (degree + 1)];
  return coordinates;
}

std::optional<std::array<double, 3>> MeshTables::find_cell(int &cell,
                                                           const std::array<double, 3> &x) const
{
  for (int k = 0, n = n_cells(); k < n; ++k, cell = cell + 1 < n ? cell + 1 : 0) {
    const double *origin = &cell_origins[dim * cell], *size = &cell_sizes[dim * cell];
    bool is_inside = true;
    for (int d = 0; d < dim; ++d)
      is_inside &= std::abs(x[d] - origin[d] - size[d] / 2) <= (0.5 + 1e-12) * size[d];
    if (is_inside) {
      std::array<double, 3> local = {};
      for (int d = 0; d < dim; ++d)
        local[d] = (x[d] - origin[d]) / size[d];
      return local;
    }
  }
  return std::nullopt;
}

void MeshTables::validate() const
{
  require(dim >= 1 && dim <= 3, "A mesh has dimension ", dim, "; it must be 1, 2 or 3.");
  require(degree >= 1 && degree <= 16, "A mesh has degree ", degree, "; it must be 1 to 16.");
  require(std::ssize(cell_sizes) == std::ptrdiff_t{n_cells()} * dim &&
              cell_origins.size() == cell_sizes.size() && std::ssize(cell_dofs) == n_points(),
          "The cell arrays of a mesh disagree on the number of cells.");
  require(std::ranges::all_of(cell_sizes, [](double h) { return h > 0 && std::isfinite(h); }) &&
              std::ranges::all_of(cell_origins, [](double x) { return std::isfinite(x); }),
          "A mesh has a cell that is empty or not finite.");
  require(!constraints.starts.empty() && constraints.starts.front() == 0 &&
              std::ranges::is_sorted(constraints.starts) &&
              constraints.starts.back() == std::ssize(constraints.dofs) &&
              constraints.dofs.size() == constraints.weights.size(),
          "The constraint arrays of a mesh do not fit each other.");
  require(n_dofs >= 0 &&
              std::ranges::all_of(
                  cell_dofs,
                  [&](int i) { return i < n_dofs && i > -std::ssize(constraints.starts); }) &&
              std::ranges::all_of(constraints.dofs, [&](int i) { return i >= 0 && i < n_dofs; }),
          "A mesh names an unknown or a constraint that does not exist.");
}
} // namespace Landau
