#include <landau/base/error.h>
#include <landau/mesh/make_tables.h>
#include <landau/mesh/velocity_grids.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>

namespace Landau
{
namespace
{
template <int dim>
MeshTables make_mesh(const int degree, const unsigned n_radial_cells, const int levels,
                     const SplitRule &should_split)
{
  std::vector<unsigned> n_cells(dim, 2 * n_radial_cells);
  dealii::Point<dim> low, high;
  for (int d = 0; d < dim; ++d) {
    low[d] = -1;
    high[d] = 1;
  }
  if (dim == 2) {
    n_cells[0] = n_radial_cells;
    low[0] = 0;
  }
  dealii::parallel::distributed::Triangulation<dim> triangulation(MPI_COMM_SELF);
  dealii::GridGenerator::subdivided_hyper_rectangle(triangulation, n_cells, low, high);
  for (bool is_changing = true; is_changing;) {
    is_changing = false;
    for (const auto &cell : triangulation.active_cell_iterators()) {
      const Velocity corner = to_velocity(dim, &cell->vertex(0)[0]);
      const double size = cell->vertex(1)[0] - corner[0];
      bool is_graded = cell->level() < levels;
      for (int d = 0; d < 3; ++d)
        is_graded = is_graded && std::abs(corner[d] + size / 2) < size;
      if (is_graded || (should_split && should_split(corner, size))) {
        cell->set_refine_flag();
        is_changing = true;
      }
    }
    if (is_changing)
      triangulation.execute_coarsening_and_refinement();
  }
  return make_tables(triangulation, degree);
}
} // namespace

MeshTables make_velocity_mesh(const int degree, const int n_radial_cells, const int levels,
                              const int dimension, const SplitRule &should_split)
{
  require(dimension == 2 || dimension == 3, "Velocity space has 2 or 3 dimensions, not ", dimension,
          ".");
  const int most_cells = dimension == 2 ? 256 : 32;
  require(n_radial_cells >= 1 && n_radial_cells <= most_cells, "A grid has ", n_radial_cells,
          " cells along its radius; it must have 1 to ", most_cells, ".");
  require(levels >= 0 && levels <= 20, "A grid has ", levels, " levels; it must have 0 to 20.");
  require(dealii::Utilities::MPI::job_supports_mpi(),
          "p4est needs MPI. Create a dealii::Utilities::MPI::MPI_InitFinalize first.");
  return (dimension == 2 ? make_mesh<2> : make_mesh<3>)(degree, n_radial_cells, levels,
                                                        should_split);
}
} // namespace Landau
