#include <landau/physics/discretization.h>

#include <algorithm>

namespace Landau
{
namespace
{
Plasma validated(Plasma plasma)
{
  plasma.validate();
  return plasma;
}

/// What Discretization stores for each row.
struct RowTables
{
  void append(const GridQuadrature &grid, const double relativity)
  {
    const int dim = grid.mesh.dim, n_local = grid.mesh.dofs_per_cell();
    const std::vector<double> x = grid.mesh.node_coordinates();
    const std::size_t first = nodes.size();
    for (int i = 0; i < grid.mesh.n_dofs; ++i)
      nodes.push_back(Monomials::at(dim, to_velocity(dim, &x[dim * i]), relativity));
    integrals.resize(nodes.size());
    mass_diagonal.resize(nodes.size());
    for (int cell = 0; cell < grid.mesh.n_cells(); ++cell) {
      const CellBasis basis = grid.basis_of(cell);
      for (int q = 0; q < n_local; ++q) {
        const GridPoint &point = grid.points[cell * n_local + q];
        // What is conserved is the interpolant of a relativistic energy.
        Monomials monomials = {};
        for (int j = 0; j < std::ssize(basis.dofs); ++j)
          for (int k = 0; k < Monomials::count; ++k)
            monomials.values[k] += basis.values(q, j) * nodes[first + basis.dofs[j]][k];
        for (int j = 0; j < std::ssize(basis.dofs); ++j) {
          const double value = basis.values(q, j), weighted = point.weight * value;
          for (int k = 0; k < Monomials::count; ++k)
            integrals[first + basis.dofs[j]].values[k] += weighted * monomials[k];
          mass_diagonal[first + basis.dofs[j]] += weighted * value;
        }
      }
    }
  }

  std::vector<Monomials> nodes, integrals;
  std::vector<double> mass_diagonal;
};
} // namespace

Discretization::Discretization(const Plasma &plasma) : plasma(validated(plasma))
{
  for (const VelocityGrid &grid : plasma.grids) {
    const auto same = std::find_if(meshes.begin(), meshes.end(),
                                   [&](const GridQuadrature &q) { return q.mesh == grid.mesh; });
    mesh_of_grid.push_back(static_cast<int>(same - meshes.begin()));
    if (same == meshes.end())
      meshes.emplace_back(grid.mesh);
  }
  species_on_mesh.resize(meshes.size());

  RowTables rows;
  std::vector<GridPoint> all_points;
  std::vector<Velocity> all_velocities;
  std::vector<int> starts = {0};
  for (int a = 0; a < plasma.n_species(); ++a) {
    const Species &s = plasma.species[a];
    const GridQuadrature &grid = quadrature_of_grid(s.grid);
    const auto owner = std::find_if(integral_owners.begin(), integral_owners.end(), [&](int b) {
      return plasma.coulomb_logarithm && species[b].grid == s.grid;
    });
    const bool is_owner = owner == integral_owners.end();
    const double node_spacing = grid.min_cell_size / grid.mesh.degree;
    species.push_back(
        {.grid = s.grid,
         .first_row = starts.back(),
         .n_rows = grid.mesh.n_dofs,
         .first_point = n_points,
         .n_points = grid.n_points(),
         .first_integral = is_owner ? n_integral_rows : species[*owner].first_integral,
         .mass = s.mass,
         .charge = s.charge,
         .min_variance = node_spacing * node_spacing / 4,
         .nominal_variance = grid.extent * grid.extent / 30,
         .relativity = plasma.relativity(plasma.grids[s.grid].unit)});
    if (is_owner) {
      integral_owners.push_back(a);
      n_integral_rows += (n_symmetric(grid.mesh.dim) + grid.mesh.dim) * grid.n_points();
    }
    n_points += grid.n_points();
    starts.push_back(starts.back() + grid.mesh.n_dofs);
    species_on_mesh[mesh_of_grid[s.grid]].push_back(a);
    rows.append(grid, species.back().relativity);
    std::ranges::copy(grid.velocities(species.back().relativity),
                      std::back_inserter(all_velocities));
    all_points.insert(all_points.end(), grid.points.begin(), grid.points.end());
  }

  device_species = to_device("Landau::Discretization::species", species);
  nodes = to_device("Landau::Discretization::nodes", rows.nodes);
  integrals = to_device("Landau::Discretization::integrals", rows.integrals);
  points = to_device("Landau::Discretization::points", all_points);
  velocities = to_device("Landau::Discretization::velocities", all_velocities);
  block_starts = to_device("Landau::Discretization::block_starts", starts);
  mass_diagonal = to_device("Landau::Discretization::mass_diagonal", rows.mass_diagonal);
  data = {plasma.dimension(), plasma.n_species(), device_species.data(), nodes.data(),
          integrals.data(),   points.data(),      velocities.data()};
  blocks = {starts.back(), plasma.n_species(), block_starts.data(), mass_diagonal.data()};
}
} // namespace Landau
