#include <landau/physics/device_mesh.h>
#include <landau/physics/diagnostics.h>
#include <landau/physics/runaways.h>

namespace Landau
{
namespace
{
constexpr int max_nodes = DeviceMesh::max_nodes;

/// Takes the values on a cell from its @p n nodes in each direction to its Gauss points.
LANDAU_INLINE void interpolate(double *values, const double *shapes, const int n, const int n_local)
{
  for (int stride = 1; stride < n_local; stride *= n)
    for (int outer = 0; outer < n_local; outer += n * stride)
      for (int line = outer; line < outer + stride; ++line) {
        double at_points[max_nodes] = {};
        for (int q = 0; q < n; ++q)
          for (int i = 0; i < n; ++i)
            at_points[q] += shapes[q * n + i] * values[line + i * stride];
        for (int q = 0; q < n; ++q)
          values[line + q * stride] = at_points[q];
      }
}
} // namespace

void compute_diagnostics(const Rows<Diagnostics> diagnostics, const Discretization &discretization,
                         const Tile &tile)
{
  const Discretization::Data data = discretization.data;
  for (int a = 0; a < data.n_species; ++a) {
    const SpeciesLayout layout = discretization.species[a];
    const GridQuadrature &grid = discretization.quadrature_of_grid(layout.grid);
    const DeviceMesh cells(grid.mesh);
    const auto shapes = to_device("Landau::compute_diagnostics::shapes", grid.shape_values);
    const int n = grid.mesh.degree + 1, n_local = grid.mesh.dofs_per_cell();
    for_each_index(
        "Landau::compute_diagnostics", tile.columns.n_vertices, KOKKOS_LAMBDA(const int vertex) {
          const double s = tile.scales(layout.grid, vertex);
          const ConstVector state = tile.thermal.from(Thermal::n_rows * a);
          const Velocity drift =
              make_tensor<3>([&](const int d) { return state(Thermal::drift + d, vertex); });
          double flow = 0, heat = 0, heat_flow = 0, entropy = 0, negative = 0;
          for (int first = 0; first < layout.n_points; first += n_local) {
            double values[max_nodes * max_nodes * max_nodes];
            cells.gather(values, first / n_local,
                         [&](const int dof) { return tile.f(layout.first_row + dof, vertex); });
            interpolate(values, shapes.data(), n, n_local);
            for (int i = 0; i < n_local; ++i) {
              const int q = layout.first_point + first + i;
              const double count = data.points[q].weight * values[i];
              const double energy =
                  Monomials::at(3, data.points[q].v - drift, layout.relativity).energy();
              flow += count * data.velocities[q][2];
              heat += count * energy;
              heat_flow += count * energy * data.velocities[q][2];
              if (count > 0)
                entropy -= count * std::log(std::fmax(values[i] / (s * s * s), 1e-300));
              else
                negative -= count;
            }
          }
          const double density = state(Thermal::density, vertex);
          diagnostics(a, vertex) = {layout.charge * Constants::elementary_charge * s * flow,
                                    layout.mass * s * s * s * (heat_flow - heat * flow / density),
                                    entropy,
                                    negative / density,
                                    runaway_density(data, tile, a, vertex),
                                    tile.field(vertex)[2]};
        });
  }
}
} // namespace Landau
