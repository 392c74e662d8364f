#include <landau/matrix_free/quadrature.h>
#include <landau/physics/constants.h>
#include <landau/physics/grid_quadrature.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace Landau
{
namespace
{
/// The image of each cell under z → −z, or nothing unless each has another cell as its image.
std::vector<int> find_mirror_cells(const MeshTables &mesh)
{
  const auto box = [&](const int cell, const double sign) {
    const double height = mesh.cell_sizes[2 * cell + 1];
    return std::array{mesh.cell_origins[2 * cell], mesh.cell_sizes[2 * cell], height,
                      sign * (mesh.cell_origins[2 * cell + 1] + height / 2)};
  };
  std::map<std::array<double, 4>, int> cells;
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    cells[box(cell, 1)] = cell;

  std::vector<int> images;
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const auto image = cells.find(box(cell, -1));
    if (image == cells.end() || image->second == cell)
      return {};
    images.push_back(image->second);
  }
  return images;
}

void find_mirror_images(GridQuadrature &grid)
{
  const MeshTables &mesh = grid.mesh;
  const std::vector<int> images = find_mirror_cells(mesh);
  if (images.empty())
    return;
  const int n = mesh.degree + 1;
  std::vector<int> points, dofs(mesh.n_dofs, -1);
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    for (int i = 0; i < n * n; ++i) {
      points.push_back(images[cell] * n * n + (n - 1 - i / n) * n + i % n);
      const int dof = mesh.cell_dofs[cell * n * n + i], image = mesh.cell_dofs[points.back()];
      if ((dof < 0) != (image < 0))
        return;
      if (dof >= 0)
        dofs[dof] = image;
    }
  grid.mirror_point = points;
  grid.mirror_dof = dofs;
}
} // namespace

GridQuadrature::GridQuadrature(const MeshTables &mesh)
    : mesh(mesh), min_cell_size(*std::min_element(mesh.cell_sizes.begin(), mesh.cell_sizes.end()))
{
  const int n = mesh.degree + 1;
  const Quadrature1D rule = gauss_rule(n);
  const std::vector<double> nodes = gauss_lobatto_points(n);
  std::vector<double> value, slope;
  for (const double x : rule.points)
    for (int i = 0; i < n; ++i) {
      value.push_back(lagrange_value(nodes, i, x));
      slope.push_back(lagrange_derivative(nodes, i, x));
    }

  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const double r0 = mesh.cell_origins[2 * cell], z0 = mesh.cell_origins[2 * cell + 1];
    const double width = mesh.cell_sizes[2 * cell], height = mesh.cell_sizes[2 * cell + 1];
    extent = std::max({extent, r0 + width, std::abs(z0), std::abs(z0 + height)});
    for (int q = 0; q < n * n; ++q) {
      const double r = r0 + width * rule.points[q % n];
      points.push_back({.r = r,
                        .z = z0 + height * rule.points[q / n],
                        .weight = 2 * Constants::pi * r * width * height * rule.weights[q % n] *
                                  rule.weights[q / n],
                        .cell_width = std::sqrt(width * height)});
      for (int i = 0; i < n * n; ++i) {
        const int along_r = q % n * n + i % n, along_z = q / n * n + i / n;
        mesh.for_each_unknown(mesh.cell_dofs[cell * n * n + i], [&](const int dof, const double w) {
          samples.push_back({dof, w * value[along_r] * value[along_z],
                             w * slope[along_r] * value[along_z] / width,
                             w * value[along_r] * slope[along_z] / height});
        });
      }
      sample_starts.push_back(static_cast<int>(samples.size()));
    }
  }
  find_mirror_images(*this);
}
} // namespace Landau
