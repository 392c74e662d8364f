#include "sample_meshes.h"
#include "space.h"

#include <landau/matrix_free/quadrature.h>
#include <landau/mesh/velocity_grids.h>
#include <landau/simulation/mesh_file.h>

#include <deal.II/dofs/dof_renumbering.h>
#include <deal.II/fe/fe_dgq.h>
#include <deal.II/fe/fe_system.h>
#include <deal.II/grid/grid_tools.h>
#include <deal.II/grid/manifold_lib.h>

#include <cmath>

namespace Landau::Testing
{
namespace
{
using dealii::Point;
namespace GridGenerator = dealii::GridGenerator;

/// deal.II normalizes weights by a sum whose rounding depends on its numbering and the processor.
void expect_same_to_round_off(const MeshTables &a, const MeshTables &b)
{
  MeshTables rounded_like_b = a;
  const auto round = [](std::vector<double> &values, const std::vector<double> &others) {
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-15), others));
    values = others;
  };
  round(rounded_like_b.cell_origins, b.cell_origins);
  round(rounded_like_b.cell_sizes, b.cell_sizes);
  round(rounded_like_b.constraints.weights, b.constraints.weights);
  EXPECT_TRUE(rounded_like_b == b);
}

/// The largest error of the space's interpolant of (x + y/2 + z/4)^p/1.75^p at any node of any
/// cell.
double interpolation_error(const MeshTables &mesh)
{
  const auto polynomial = [&](const double *x) {
    double sum = 0;
    for (int d = 0; d < mesh.dim; ++d)
      sum += std::ldexp(x[d], -d);
    return std::pow(sum / 1.75, mesh.degree);
  };
  const std::vector<double> unknowns = mesh.node_coordinates();
  const std::vector<double> nodes = gauss_lobatto_points(mesh.degree + 1);
  double error = 0;
  for (int k = 0; k < mesh.n_points(); ++k) {
    const int first = k / mesh.dofs_per_cell() * mesh.dim;
    std::array<double, 3> x{};
    for (int d = 0, rest = k; d < mesh.dim; ++d, rest /= mesh.degree + 1)
      x[d] = mesh.cell_origins[first + d] + mesh.cell_sizes[first + d] * nodes[rest % nodes.size()];
    double value = 0, one = 0;
    mesh.for_each_unknown(mesh.cell_dofs[k], [&](const int i, const double weight) {
      value += weight * polynomial(&unknowns[i * mesh.dim]);
      one += weight;
    });
    error = std::max({error, std::abs(value - polynomial(x.data())), std::abs(one - 1)});
  }
  return error;
}

TEST(VelocityGrids, HaveTheDocumentedSizes)
{
  EXPECT_EQ(make_graded_mesh(3, 0).n_cells(), 2);
  EXPECT_EQ(make_graded_mesh(3, 3).n_cells(), 20);
  EXPECT_EQ(make_graded_mesh(3, 3).n_dofs, 193);
  EXPECT_EQ(make_default_mesh(3).n_dofs, 376);
  EXPECT_EQ(make_velocity_mesh(2, 3, 20).n_cells(), 3 * 6 + 20 * 6);
}

TEST(VelocityGrids, RefuseSizesOutOfRange)
{
  EXPECT_THAT([] { make_graded_mesh(0, 1); }, is_refused_for("degree is 0"));
  EXPECT_THAT([] { make_graded_mesh(3, -1); }, is_refused_for("-1 levels"));
  EXPECT_THAT([] { make_graded_mesh(3, 21); }, is_refused_for("21 levels"));
  EXPECT_THAT([] { make_velocity_mesh(3, 0, 1); }, is_refused_for("0 cells"));
}

TEST(Tables, InTheDataFolderAreCurrent)
{
  for (const auto &[name, mesh] : make_sample_meshes()) {
    SCOPED_TRACE(name);
    expect_same_to_round_off(read_mesh_file(LANDAU_SOURCE_DIR "/tests/data/" + name), mesh);
  }
}

TEST(Tables, HoldPolynomialsToRoundOff)
{
  for (int degree = 1; degree <= 8; ++degree)
    EXPECT_LT(interpolation_error(make_graded_mesh(degree, 3)), 2e-15) << "2D, degree " << degree;
  for (int degree = 1; degree <= 6; ++degree)
    EXPECT_LT(interpolation_error(make_cube_mesh(degree, 1)), 2e-15) << "3D, degree " << degree;
}

template <int dim>
void expect_independent_of_ranks_and_numbering(const int n_refinements)
{
  Forest<dim> whole(MPI_COMM_SELF), shared(MPI_COMM_WORLD);
  for (Forest<dim> *forest : {&whole, &shared}) {
    GridGenerator::subdivided_hyper_cube(*forest, n_refinements > 0 ? 2 : 1);
    for (int seed = 0; seed < n_refinements; ++seed)
      refine_randomly(*forest, seed);
  }
  Space<dim> space(shared, 3);
  dealii::DoFRenumbering::Cuthill_McKee(space.dof_handler);
  space.constraints.clear();
  space.constraints.reinit(dealii::DoFTools::extract_locally_relevant_dofs(space.dof_handler));
  dealii::DoFTools::make_hanging_node_constraints(space.dof_handler, space.constraints);
  space.constraints.close();

  const IndexedTables tables = space.tables();
  expect_same_to_round_off(tables.mesh, make_tables(whole, 3));
  EXPECT_EQ(tables.dof_of_unknown.size() + tables.dof_of_constraint.size(),
            space.dof_handler.n_dofs());

  const auto points = space.support_points();
  const std::vector<double> x = tables.mesh.node_coordinates();
  for (int i = 0; i < tables.mesh.n_dofs; ++i)
    for (int d = 0; d < dim && points.contains(tables.dof_of_unknown[i]); ++d)
      EXPECT_NEAR(points.at(tables.dof_of_unknown[i])[d], x[i * dim + d], 1e-15);
}

TEST(DistributedTables, DoNotDependOnRanksOrNumbering)
{
  expect_independent_of_ranks_and_numbering<2>(4);
  expect_independent_of_ranks_and_numbering<3>(2);
}

TEST(DistributedTables, ReachRanksWithoutCells)
{
  expect_independent_of_ranks_and_numbering<2>(0);
  expect_independent_of_ranks_and_numbering<3>(0);
}

TEST(DistributedTables, AreRefusedOnAllRanksForOneSkewCell)
{
  Forest<2> forest(MPI_COMM_WORLD);
  GridGenerator::subdivided_hyper_cube(forest, 4);
  forest.begin_active()->vertex(0)[0] -= 1e-9;
  EXPECT_THAT([&] { make_tables(forest, 2); }, is_refused_for("axis-aligned"));
}

TEST(Tables, RefuseCurvedAndRotatedCells)
{
  dealii::Triangulation<2> shell;
  GridGenerator::hyper_shell(shell, Point<2>(), 1, 2);
  EXPECT_THAT([&] { make_tables(shell, 2); }, is_refused_for("axis-aligned"));

  dealii::Triangulation<3> cube;
  GridGenerator::hyper_cube(cube);
  dealii::GridTools::rotate(dealii::Tensor<1, 3>({0, 0, 1}), dealii::numbers::PI / 4, cube);
  EXPECT_THAT([&] { make_tables(cube, 2); }, is_refused_for("axis-aligned"));

  // The corners form a box, so only a mapping that follows the manifold sees the circle.
  dealii::Triangulation<2> disc;
  GridGenerator::hyper_cube(disc, -1, 1);
  disc.set_all_manifold_ids_on_boundary(0);
  disc.set_manifold(0, dealii::SphericalManifold<2>());
  const Space<2> space(disc, 2);
  EXPECT_EQ(space.tables().mesh.n_dofs, 9);
  EXPECT_THAT(
      [&] {
        make_tables(dealii::MappingQ<2>(2), space.dof_handler, space.constraints, space.quadrature);
      },
      is_refused_for("curved"));
}

class Refusals : public testing::Test
{
protected:
  Refusals()
  {
    GridGenerator::subdivided_hyper_cube(triangulation, 2);
    triangulation.begin_active()->set_refine_flag();
    triangulation.execute_coarsening_and_refinement();
  }

  dealii::Triangulation<2> triangulation;
};

TEST_F(Refusals, NameAnotherElement)
{
  Space<2> space(triangulation, 3);
  const auto make = [&] { space.tables(); };
  space.dof_handler.distribute_dofs(dealii::FE_DGQ<2>(3));
  EXPECT_THAT(make, is_refused_for("FE_DGQ<2>(3)"));
  space.dof_handler.distribute_dofs(dealii::FESystem<2>(space.fe, 2));
  EXPECT_THAT(make, is_refused_for("scalar FE_Q"));
  space.dof_handler.distribute_dofs(
      dealii::FE_Q<2>(dealii::QIterated<1>(dealii::QTrapezoid<1>(), 3)));
  EXPECT_THAT(make, is_refused_for("Gauss-Lobatto"));
  space.dof_handler.reinit(triangulation);
  EXPECT_THAT(make, is_refused_for("distribute_dofs"));
  space.dof_handler.distribute_dofs(dealii::hp::FECollection<2>(space.fe, dealii::FE_Q<2>(2)));
  EXPECT_THAT(make, is_refused_for("several elements"));
}

TEST_F(Refusals, NameAnotherQuadrature)
{
  const Space<2> space(triangulation, 3);
  for (const dealii::Quadrature<2> &quadrature :
       std::vector<dealii::Quadrature<2>>{dealii::QGauss<2>(5), dealii::QGaussLobatto<2>(4)})
    EXPECT_THAT(
        [&] { make_tables(space.mapping, space.dof_handler, space.constraints, quadrature); },
        is_refused_for("must be QGauss(4)"));
}

TEST_F(Refusals, NameUnsuitableConstraints)
{
  Space<2> space(triangulation, 3, false);
  const auto make = [&] { space.tables(); };
  const auto source = space.constraints.get_lines().begin()->entries.front().first;
  space.constraints.add_line(source);
  EXPECT_THAT(make, is_refused_for("Call close()"));
  space.constraints.set_inhomogeneity(source, 1);
  space.constraints.close();
  EXPECT_THAT(make, is_refused_for("inhomogeneous"));
  space.constraints.clear();
  EXPECT_THAT(make, is_refused_for("hanging node without a constraint"));

  dealii::IndexSet too_few(space.dof_handler.n_dofs());
  too_few.add_index(0);
  space.constraints.reinit(too_few);
  EXPECT_THAT(make, is_refused_for("locally relevant"));
}
} // namespace
} // namespace Landau::Testing
