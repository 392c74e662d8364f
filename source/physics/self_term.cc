#include <landau/physics/self_term.h>

#include <array>

namespace Landau
{
namespace
{
bool contains(const MeshTables &mesh, const std::array<double, 2> &x)
{
  const auto spans = [&](const int k) {
    return mesh.cell_origins[k] <= x[k % 2] &&
           x[k % 2] <= mesh.cell_origins[k] + mesh.cell_sizes[k];
  };
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    if (spans(2 * cell) && spans(2 * cell + 1))
      return true;
  return false;
}
} // namespace

std::vector<BoundaryRing> boundary_rings(const MeshTables &mesh)
{
  const Quadrature1D rule = gauss_rule(12);
  std::vector<BoundaryRing> rings;
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    for (int face = 0; face < 4; ++face) {
      const int normal = face / 2, tangent = 1 - normal;
      const double outward = face % 2 == 0 ? -1 : 1;
      const double *origin = &mesh.cell_origins[2 * cell], *size = &mesh.cell_sizes[2 * cell];
      const auto position = [&](const double along, const double across) {
        std::array<double, 2> x;
        x[tangent] = origin[tangent] + along * size[tangent];
        x[normal] = origin[normal] + (face % 2 + outward * across) * size[normal];
        return x;
      };
      // The probe avoids the middle of the face, where finer neighbours meet.
      const std::array<double, 2> probe = position(0.4, 1e-6);
      if (probe[0] < 0 || contains(mesh, probe))
        continue;
      for (std::size_t k = 0; k < rule.points.size(); ++k) {
        const std::array<double, 2> x = position(rule.points[k], 0);
        const double area = outward * 2 * Constants::pi * x[0] * size[tangent] * rule.weights[k];
        rings.push_back({x[0], x[1], normal == 0 ? area : 0, normal == 1 ? area : 0});
      }
    }
  return rings;
}
} // namespace Landau
