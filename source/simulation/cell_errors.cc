#include <landau/matrix_free/quadrature.h>
#include <landau/physics/device_mesh.h>
#include <landau/simulation/cell_errors.h>

namespace Landau
{
namespace
{
constexpr int max_nodes = DeviceMesh::max_nodes;

struct CellWeight
{
  double volume;
  /// |v|² at the centre, over the square of the grid's radius.
  double square;
};

std::vector<CellWeight> weigh_cells(const MeshTables &mesh)
{
  const double radius = inner_radius(mesh);
  std::vector<CellWeight> weights;
  for (std::size_t i = 0; i < mesh.cell_sizes.size(); i += mesh.dim) {
    const Velocity size = to_velocity(mesh.dim, &mesh.cell_sizes[i]),
                   centre = to_velocity(mesh.dim, &mesh.cell_origins[i]) + 0.5 * size;
    weights.push_back(
        {volume_factor(mesh.dim, centre[0]) * size[0] * (mesh.dim == 3 ? size[1] : 1) * size[2],
         centre.norm_square() / (radius * radius)});
  }
  return weights;
}

/// Takes the nodal values on a line to the coefficient of the highest Legendre polynomial of
/// norm 1.
Tensor<max_nodes, double> find_highest_mode(const int degree)
{
  const std::vector<double> nodes = gauss_lobatto_points(degree + 1);
  Tensor<max_nodes, double> mode = {};
  for (int i = 0; i <= degree; ++i) {
    mode[i] = std::pow(std::tgamma(degree + 1), 2) /
              (std::tgamma(2 * degree + 1) * std::sqrt(2 * degree + 1));
    for (int j = 0; j <= degree; ++j)
      mode[i] /= j == i ? 1 : nodes[i] - nodes[j];
  }
  return mode;
}
} // namespace

std::vector<double> estimate_cell_errors(const Plasma &plasma, const int grid, const Batch &batch,
                                         const Footprints &footprints,
                                         const std::optional<std::vector<int>> &vertices)
{
  const MeshTables &mesh = plasma.grids.at(grid).mesh;
  const DeviceMesh cells(mesh);
  const int dim = mesh.dim, n = mesh.degree + 1, n_local = mesh.dofs_per_cell(),
            n_cells = mesh.n_cells();
  const auto mode = find_highest_mode(mesh.degree);
  const auto weights = to_device("Landau::estimate_cell_errors::weights", weigh_cells(mesh));
  const auto chosen =
      to_device("Landau::estimate_cell_errors::vertices", vertices.value_or(std::vector<int>()));
  const DeviceView<double *> errors("Landau::estimate_cell_errors::errors", n_cells);

  const int count = vertices ? chosen.extent_int(0) : batch.n_vertices();
  for (int a = 0; a < plasma.n_species(); ++a) {
    const int first = plasma.first_unknown(a);
    for (int begin = 0, slab = (1 << 30) / n_cells; begin < count && plasma.species[a].grid == grid;
         begin += slab)
      for_each_index(
          "Landau::estimate_cell_errors", std::min(slab, count - begin) * n_cells,
          KOKKOS_LAMBDA(const int index) {
            const int cell = index % n_cells, vertex = chosen.size() > 0
                                                           ? chosen(begin + index / n_cells)
                                                           : begin + index / n_cells;
            const double *f = &batch.f(vertex, first);
            double values[max_nodes * max_nodes * max_nodes];
            cells.gather(values, cell, [&](const int dof) { return f[dof]; });
            double square = 0;
            for (int d = 0, stride = 1; d < dim; ++d, stride *= n)
              for (int outer = 0; outer < n_local; outer += n * stride)
                for (int line = outer; line < outer + stride; ++line) {
                  double coefficient = 0;
                  for (int i = 0; i < n; ++i)
                    coefficient += mode[i] * values[line + i * stride];
                  square += coefficient * coefficient;
                }
            const Footprint &print = footprints(vertex, a);
            if (print.is_empty())
              return;
            const double energy =
                weights(cell).square * print.grid_radius * print.grid_radius / print.mean_square();
            const double error = weights(cell).volume * std::sqrt(square * n / n_local) *
                                 std::abs((1 + energy) / (2 * print.density));
            if (error > errors(cell))
              Kokkos::atomic_fetch_max(&errors(cell), error);
          });
  }
  return to_host(errors);
}
} // namespace Landau
