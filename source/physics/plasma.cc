#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/physics/constants.h>
#include <landau/physics/plasma.h>
#include <landau/physics/relativity.h>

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
  const int dim = mesh.dim, n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
  for (int k = 0; k < mesh.n_points(); ++k) {
    const int first = k / n_local * dim;
    double position[3] = {}, one = 0, square = 0;
    for (int d = 0; d < dim; ++d)
      position[d] =
          mesh.cell_origins[first + d] + mesh.cell_sizes[first + d] * nodes[k / power(n, d) % n];
    const Velocity v = to_velocity(dim, position);
    Velocity linear = {};
    mesh.for_each_unknown(mesh.cell_dofs[k], [&](const int dof, const double w) {
      const Velocity node = to_velocity(dim, &x[dim * dof]);
      one += w;
      linear = linear + w * node;
      square += w * node.norm_square();
    });
    const double length = std::sqrt(v.norm_square()) + mesh.cell_sizes[first];
    double defect = std::abs(one - 1) + std::abs(square - v.norm_square()) / (length * length);
    for (int axis = first_drift_axis(dim); axis < 3; ++axis)
      defect += std::abs(linear[axis] - v[axis]) / length;
    if (!(defect < 1e-10))
      fail("The space of grid ", grid, " does not hold 1, v_z and v² at (", v[0], ", ",
           dim == 3 ? std::to_string(v[1]) + ", " : "", v[2],
           "), so density, momentum and energy would not be conserved. Constrain hanging nodes "
           "only: no Dirichlet or periodic conditions.");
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

void Plasma::require_species(const int a) const
{
  require(a >= 0 && a < n_species(), "There is no species ", a, ".");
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
    require(mesh.dim >= 2 && mesh.dim == dimension(), "Grid ", g, " has dimension ", mesh.dim,
            "; all grids must have 2, or all 3.");
    require(mesh.n_cells() > 0, "Grid ", g, " has no cells.");
    for (int cell = 0; cell < mesh.n_cells() && mesh.dim == 2; ++cell)
      require(mesh.cell_origins[2 * cell] > -1e-12 * mesh.cell_sizes[2 * cell], "Grid ", g,
              " reaches r = ", mesh.cell_origins[2 * cell],
              ", but its first coordinate is the perpendicular speed and cannot be negative.");
    require_invariants_in_space(mesh, g);
  }

  const double tolerance = sum_tolerance.value_or(0);
  require(tolerance == 0 || (tolerance >= 1e-10 && tolerance <= 1e-2),
          "The tolerance of the sums is ", tolerance, "; it must be 1e-10 to 1e-2, or 0.");
  require(is_coulomb() || dimension() == 3, "A kernel other than Coulomb's needs 3V.");
  require(is_coulomb() || !is_relativistic, "A relativistic plasma has no kernel but Coulomb's.");
  require(kernel_exponent >= -3 && kernel_exponent <= 1, "The kernel's exponent is ",
          kernel_exponent, "; it must be −3 to 1.");
  require(is_positive(reference_speed), "The kernel's reference speed is ", reference_speed,
          "; it must be positive.");
}

BiMaxwellian Moments::bi_maxwellian(const double mass, const double relativity) const
{
  const Spread spread = spread_of({{mass * density, 2 * parallel_energy, 2 * perpendicular_energy,
                                    momentum, transverse_momentum[1], transverse_momentum[0]}},
                                  relativity);
  return {.density = density,
          .parallel_temperature = mass * spread.parallel / Constants::electron_volt,
          .perpendicular_temperature = mass * spread.perpendicular / Constants::electron_volt,
          .drift = spread.drift[2],
          .transverse_drift = {spread.drift[0], spread.drift[1]}};
}
} // namespace Landau
