#include "sample_meshes.h"

#include <landau/mesh/make_tables.h>
#include <landau/mesh/velocity_grids.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>

namespace Landau::Testing
{
namespace
{
template <int dim>
using Triangulation = dealii::parallel::distributed::Triangulation<dim>;
using Widths = std::vector<std::vector<double>>;

/// Splits the cells whose centres lie between @p low and @p high.
template <int dim>
void refine_box(Triangulation<dim> &triangulation, const dealii::Point<dim> &low,
                const dealii::Point<dim> &high)
{
  const dealii::BoundingBox<dim> box({low, high});
  for (const auto &cell : triangulation.active_cell_iterators())
    if (box.point_inside(cell->center()))
      cell->set_refine_flag();
  triangulation.execute_coarsening_and_refinement();
}

/// Oblong cells on [0, 1] × [−0.9, 1.1], with no symmetry in z.
MeshTables make_offcentre_mesh(const int degree)
{
  Triangulation<2> triangulation(MPI_COMM_SELF);
  dealii::GridGenerator::subdivided_hyper_rectangle(
      triangulation, Widths{{0.25, 0.3, 0.45}, {0.45, 0.35, 0.3, 0.4, 0.5}}, {0, -0.9},
      dealii::Point<2>(1, 1.1), false);
  refine_box(triangulation, {0, -0.1}, {0.55, 0.2});
  refine_box(triangulation, {0, 0.2}, {0.25, 0.6});
  return make_tables(triangulation, degree);
}

/// 2 × 2 × 2 oblong cells on [−1, 1]³ with two neighbours split, so that two others hang only along
/// an edge.
MeshTables make_small_cube_mesh(const int degree)
{
  Triangulation<3> triangulation(MPI_COMM_SELF);
  dealii::GridGenerator::subdivided_hyper_rectangle(
      triangulation, Widths{{1.25, 0.75}, {0.875, 1.125}, {0.5, 1.5}}, {-1, -1, -1},
      dealii::Point<3>(1, 1, 1), false);
  refine_box(triangulation, {-1, -1, -1}, {1, -0.125, -0.5});
  return make_tables(triangulation, degree);
}
} // namespace

std::map<std::string, MeshTables> make_sample_meshes()
{
  std::map<std::string, MeshTables> meshes = {{"graded_q3_l2.h5", make_graded_mesh(3, 2)},
                                              {"graded3_q2_l2.h5", make_graded_mesh(2, 2, 3)},
                                              {"graded3_q3_l2.h5", make_graded_mesh(3, 2, 3)},
                                              {"default_q3.h5", make_default_mesh(3)},
                                              {"offcentre_q3.h5", make_offcentre_mesh(3)}};
  for (int degree = 1; degree <= 4; ++degree)
    meshes["cube_q" + std::to_string(degree) + ".h5"] = make_small_cube_mesh(degree);
  for (int degree = 2; degree <= 6; ++degree)
    meshes["graded_q" + std::to_string(degree) + "_l3.h5"] = make_graded_mesh(degree, 3);
  return meshes;
}

MeshTables make_cube_mesh(const int degree, const int refinements)
{
  Triangulation<3> triangulation(MPI_COMM_SELF);
  dealii::GridGenerator::hyper_cube(triangulation, -1, 1);
  triangulation.refine_global(refinements);
  refine_box(triangulation, {0, 0, 0}, {1, 1, 1});
  return make_tables(triangulation, degree);
}
} // namespace Landau::Testing
