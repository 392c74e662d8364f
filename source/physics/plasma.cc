#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/physics/constants.h>
#include <landau/physics/plasma.h>

#include <cmath>

namespace Landau
{
namespace
{
/// Conservation tests the equation with 1, v_z and v², so the space must reproduce them.
void require_invariants_in_space(const MeshTables &mesh, const int grid)
{
  require(
      mesh.degree >= 2, "Grid ", grid, " has degree ", mesh.degree,
      ", so its space does not hold v² and energy would not be conserved. Use degree 2 or more.");

  const std::vector<double> nodes = gauss_lobatto_points(mesh.degree + 1);
  const std::vector<double> x = mesh.node_coordinates();
  const int n = mesh.degree + 1;
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    for (int i = 0; i < n * n; ++i) {
      const double r = mesh.cell_origins[2 * cell] + mesh.cell_sizes[2 * cell] * nodes[i % n];
      const double z =
          mesh.cell_origins[2 * cell + 1] + mesh.cell_sizes[2 * cell + 1] * nodes[i / n];
      const double length = std::hypot(r, z) + mesh.cell_sizes[2 * cell];
      double one = 0, v_z = 0, v_squared = 0;
      mesh.for_each_unknown(mesh.cell_dofs[cell * n * n + i], [&](const int dof, const double w) {
        one += w;
        v_z += w * x[2 * dof + 1];
        v_squared += w * (x[2 * dof] * x[2 * dof] + x[2 * dof + 1] * x[2 * dof + 1]);
      });
      const double defect = std::abs(one - 1) + std::abs(v_z - z) / length +
                            std::abs(v_squared - r * r - z * z) / (length * length);
      require(defect < 1e-10, "The space of grid ", grid, " does not hold 1, v_z and v² at (", r,
              ", ", z, "), so density, momentum and energy would not be conserved. Constrain ",
              "hanging nodes only: no Dirichlet or periodic conditions.");
    }
}
} // namespace

int Plasma::first_unknown(const int a) const
{
  int first = 0;
  for (int b = 0; b < a; ++b)
    first += mesh_of(b).n_dofs;
  return first;
}

void Plasma::validate() const
{
  const auto is_positive = [](const double x) { return x > 0 && std::isfinite(x); };
  require(!species.empty(), "A plasma needs at least one species.");
  require(is_positive(coulomb_logarithm.value_or(1)), "The Coulomb logarithm is ",
          coulomb_logarithm.value_or(1), "; it must be positive.");
  std::vector<bool> is_used(grids.size());
  for (const Species &s : species) {
    require(is_positive(s.mass), "Species ", s.name, " has mass ", s.mass,
            "; it must be positive.");
    require(is_positive(std::abs(s.charge)), "Species ", s.name, " has charge ", s.charge,
            "; it must be finite and not zero.");
    require(s.grid >= 0 && s.grid < n_grids(), "Species ", s.name, " lives on grid ", s.grid,
            ", but there are ", n_grids(), " grids.");
    is_used[s.grid] = true;
  }
  for (int g = 0; g < n_grids(); ++g) {
    const MeshTables &mesh = grids[g].mesh;
    mesh.validate();
    require(is_used[g], "No species lives on grid ", g, ".");
    require(is_positive(grids[g].unit), "Grid ", g, " has the velocity unit ", grids[g].unit,
            "; it must be positive.");
    require(mesh.dim == 2, "Grid ", g, " has dimension ", mesh.dim, "; only 2V is supported.");
    require(mesh.n_cells() > 0, "Grid ", g, " has no cells.");
    for (int cell = 0; cell < mesh.n_cells(); ++cell)
      require(mesh.cell_origins[2 * cell] > -1e-12 * mesh.cell_sizes[2 * cell], "Grid ", g,
              " reaches r = ", mesh.cell_origins[2 * cell],
              ", but its first coordinate is the perpendicular speed and cannot be negative.");
    require_invariants_in_space(mesh, g);
  }
}

BiMaxwellian Moments::bi_maxwellian(const double mass) const
{
  const double drift = momentum / (mass * density);
  return {.density = density,
          .parallel_temperature =
              (2 * parallel_energy - drift * momentum) / (density * Constants::electron_volt),
          .perpendicular_temperature = perpendicular_energy / (density * Constants::electron_volt),
          .drift = drift};
}
} // namespace Landau
