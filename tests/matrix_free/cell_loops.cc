// Cell loops with vertices as lanes, against sums over basis functions.

#include "transport.h"

#include <support/cases.h>
#include <support/random.h>

#include <landau/matrix_free/batch_matrix_free.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
template <int dim, int degree>
void check_vertices_as_lanes(const std::string &name)
{
  const MeshTables mesh = read_test_mesh(name);
  const Columns columns = Columns::for_vertices(35);
  const RandomRows src(mesh.n_dofs, columns, 1), dst(mesh.n_dofs, columns, 2);
  assign(dst.rows, mesh.n_dofs, columns);
  BatchMatrixFree(mesh).cell_loop<dim, degree>(Product<Transport>(), src.rows, dst.rows, columns);
  const std::vector<SlowPoint> points = slow_points(mesh);
  for (const int vertex : {0, 13, 34})
    EXPECT_LT(relative_error(dst.column(vertex), slow_transport(points, src.column(vertex))), 1e-14)
        << name;
}

TEST(CellLoop, WithVerticesAsLanesEqualsTheSlowSum)
{
  check_vertices_as_lanes<2, 2>("graded_q2_l3");
  check_vertices_as_lanes<2, 3>("offcentre_q3");
  check_vertices_as_lanes<3, 2>("cube_q2");
}

TEST(CellLoop, RefusesAMeshOfAnotherKind)
{
  const MeshTables mesh = read_test_mesh("offcentre_q3");

  EXPECT_THROW((BatchMatrixFree(mesh).get_data<2, 2>()), Error);
}

} // namespace
} // namespace Landau::Testing
