#include <landau/base/error.h>
#include <landau/mesh/make_tables.h>
#include <landau/mesh/velocity_grids.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>

namespace Landau
{
MeshTables make_velocity_mesh(const int degree, const int n_radial_cells, const int levels)
{
  require(n_radial_cells >= 1 && n_radial_cells <= 256, "A grid has ", n_radial_cells,
          " cells along its radius; it must have 1 to 256.");
  require(levels >= 0 && levels <= 20, "A grid has ", levels, " levels; it must have 0 to 20.");
  require(dealii::Utilities::MPI::job_supports_mpi(),
          "p4est needs MPI. Create a dealii::Utilities::MPI::MPI_InitFinalize first.");

  dealii::parallel::distributed::Triangulation<2> triangulation(MPI_COMM_SELF);
  const unsigned n = n_radial_cells;
  dealii::GridGenerator::subdivided_hyper_rectangle(triangulation, {n, 2 * n}, {0, -1}, {1, 1});
  for (int level = 0; level < levels; ++level) {
    // The centre of a cell at the origin is half a diagonal away; any other is more than one.
    for (const auto &cell : triangulation.active_cell_iterators())
      if (cell->center().norm() < 0.75 * cell->diameter())
        cell->set_refine_flag();
    triangulation.execute_coarsening_and_refinement();
  }
  return make_tables(triangulation, degree);
}
} // namespace Landau
