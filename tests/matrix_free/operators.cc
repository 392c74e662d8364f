// Operators with cells as lanes, on the host or a GPU, against sums over basis functions on the
// host.

#include "transport.h"

#include <support/cases.h>
#include <support/random.h>
#include <support/refusal.h>

#include <landau/matrix_free/hanging_patterns.h>
#include <landau/matrix_free/operator.h>

#include <numeric>

namespace Landau::Testing
{
namespace
{
/// x moves by a function of y that is constant, linear and cubic in turn, so that a mesh has cells
/// of all kinds.
MapSample shear(const Coordinates &point)
{
  const double y = point[1];
  MapSample sample = {point};
  sample.x[0] += y < -0.5625 ? 0 : y < -0.125 ? y / 2 : y * y * y;
  sample.jacobian[0][1] = y < -0.5625 ? 0 : y < -0.125 ? 0.5 : 3 * y * y;
  return sample;
}

/// The Transport operator on a sheared mesh, and its slow twin.
template <int dim, int degree, int n_q = degree + 1, int n_components = 1, class Number = double>
struct Problem
{
  using Data = MatrixFree<dim, degree, n_q, n_components, Number>;
  static constexpr double tolerance = sizeof(Number) == 8 ? 1e-13 : 1e-5;

  explicit Problem(const std::string &name)
      : mesh(read_test_mesh(name)), points(slow_points(mesh, n_q))
  {
    for (SlowPoint &point : points) {
      const MapSample sample = shear(point.x);
      point.x = sample.x;
      for (SlowPoint::Shape &shape : point.shapes)
        shape.gradient[1] -= sample.jacobian[0][1] * shape.gradient[0];
    }
    const SpaceTables space(mesh, n_components, gauss_rule(n_q), shear);
    n_dofs = space.n_dofs;
    const auto data = std::make_shared<Data>();
    data->reinit(space);
    op.initialize(data);
  }

  std::vector<double> slow_product(const std::vector<double> &src) const
  {
    std::vector<double> dst = src, part(mesh.n_dofs);
    for (int c = 0; c < n_components; ++c) {
      for (int i = 0; i < mesh.n_dofs; ++i)
        part[i] = src[n_components * i + c];
      part = slow_transport(points, part);
      for (int i = 0; i < mesh.n_dofs; ++i)
        dst[n_components * i + c] = part[i];
    }
    return dst;
  }

  void check_product() const
  {
    const std::vector<double> src = random_values(n_dofs, degree);
    DeviceView<Number *> dst;
    op.initialize_dof_vector(dst);
    Kokkos::deep_copy(dst, NAN);
    op.vmult(dst, to_device("Landau::test", std::vector<Number>(src.begin(), src.end())));
    const std::vector<Number> product = to_host(dst);
    EXPECT_LT(
        relative_error(std::vector<double>(product.begin(), product.end()), slow_product(src)),
        tolerance)
        << dim << "D, degree " << degree;
  }

  /// The matrix must give the slow product, and the diagonals must be the matrix's.
  void check_matrices() const
  {
    SparseMatrix<double> matrix;
    op.assemble(matrix);
    op.assemble(matrix);
    std::array<DeviceView<double *>, n_components> blocks;
    op.compute_block_diagonal(blocks);
    DeviceView<double *> diagonal;
    op.compute_diagonal(diagonal);

    const std::vector<int> starts = to_host(matrix.pattern.row_starts),
                           columns = to_host(matrix.pattern.columns);
    const std::vector<double> values = to_host(matrix.values), src = random_values(n_dofs, 1);
    std::vector<double> product(n_dofs), on_diagonal(n_dofs);
    std::vector<std::vector<double>> in_blocks(n_components, product);
    for (int row = 0; row < n_dofs; ++row)
      for (int k = starts[row]; k < starts[row + 1]; ++k) {
        product[row] += values[k] * src[columns[k]];
        on_diagonal[row] += columns[k] == row ? values[k] : 0;
        if (columns[k] / n_components == row / n_components)
          in_blocks[columns[k] % n_components][row] = values[k];
      }
    EXPECT_LT(relative_error(product, slow_product(src)), tolerance);
    EXPECT_LT(relative_error(to_host(diagonal), on_diagonal), tolerance);
    for (int c = 0; c < n_components; ++c)
      EXPECT_LT(relative_error(to_host(blocks[c]), in_blocks[c]), tolerance);
  }

  MeshTables mesh;
  std::vector<SlowPoint> points;
  int n_dofs;
  Operator<Data, Transport> op;
};

TEST(Operator, EqualsTheSlowSum)
{
  Problem<2, 3>("offcentre_q3").check_product();
  Problem<2, 6>("graded_q6_l3").check_product();
  Problem<3, 1>("cube_q1").check_product();
  Problem<3, 3, 6>("cube_q3").check_product();
  Problem<3, 4>("cube_q4").check_product();
  Problem<3, 2, 4, 1, float>("cube_q2").check_product();
  Problem<3, 2, 3, 2>("cube_q2").check_product();
}

TEST(Operator, GivesItsMatrixAndDiagonals)
{
  Problem<2, 3>("offcentre_q3").check_matrices();
  Problem<3, 2, 3, 2>("cube_q2").check_matrices();
}

TEST(Operator, RefusesWhatDoesNotFit)
{
  const Problem<2, 3> problem("offcentre_q3");
  DeviceView<double *> x, too_short("Landau::test", 3);
  problem.op.initialize_dof_vector(x);
  DeviceView<double *> same = x;
  EXPECT_THAT([&] { problem.op.vmult(same, x); }, is_refused_for("different vectors"));
  EXPECT_THAT([&] { problem.op.vmult(x, too_short); }, is_refused_for("3 entries"));

  MatrixFree<3, 4> other;
  EXPECT_THAT([&] { other.initialize_dof_vector(x); }, is_refused_for("reinit"));
  EXPECT_THAT([&] { other.reinit(problem.mesh); }, is_refused_for("degree 4"));
  EXPECT_THAT([] { SpaceTables(2, 1, 1, {{0.1, 0.5}, {0.5, 0.5}}); }, is_refused_for("symmetric"));
  const auto flatten = [](const Coordinates &) { return MapSample{{}, {}}; };
  EXPECT_THAT(
      [&] { (MatrixFree<2, 3>().reinit(SpaceTables(problem.mesh, 1, gauss_rule(4), flatten))); },
      is_refused_for("flat"));
}

TEST(SpaceTables, StoreOnlyTheGeometryThatACellNeeds)
{
  const SpaceTables space(read_test_mesh("cube_q2"), 1, gauss_rule(3), shear);
  std::array<int, 3> counts = {};
  for (const CellList::Item &cell : space.cells.items)
    ++counts[static_cast<int>(cell.kind)];
  // Two coarse cells span a kink.
  EXPECT_THAT(counts, testing::ElementsAre(8, 8, 6));
  EXPECT_EQ(space.cells.samples.size(), 16 + 6 * 27);
}

TEST(HangingPatterns, FitEveryHangingCell)
{
  for (const char *name : {"offcentre_q3", "graded_q6_l3", "cube_q1", "cube_q2", "cube_q4"}) {
    MeshTables mesh = read_test_mesh(name);
    const HangingPatterns patterns(mesh.dim, mesh.degree);
    const int zero = -1 - mesh.constraints.n_rows();
    for (int cell = 0; cell < mesh.n_cells(); ++cell) {
      const auto entries =
          std::span(mesh.cell_dofs).subspan(cell * mesh.dofs_per_cell(), mesh.dofs_per_cell());
      const bool hangs = std::ranges::min(entries) < 0;
      EXPECT_EQ(patterns.recognize(entries, mesh.constraints.map(), zero) != 0, hangs) << name;
      EXPECT_GE(std::ranges::min(entries), 0) << name;
    }
  }
}

/// (∇·φ, ∇·2u), where a second evaluator doubles the nodal values.
struct Compression
{
  static constexpr int n_evaluators = 2;

  template <class Data>
  LANDAU_INLINE void operator()(const Data *data, const double *src, double *dst) const
  {
    FEEvaluation u(data), phi(data);
    u.read_dof_values(src);
    phi.for_each_dof([&](const int i) { phi.submit_dof_value(2. * u.get_dof_value(i), i); });
    phi.evaluate(EvaluationFlags::gradients);
    phi.for_each_quad_point([&](const int q) { phi.submit_divergence(phi.get_divergence(q), q); });
    phi.integrate(EvaluationFlags::gradients);
    phi.distribute_local_to_global(dst);
  }
};

/// The form of u = x with itself, on one box of volume 6.
template <int degree>
double compression_energy()
{
  MeshTables box = {3, degree, power(degree + 1, 3), {0, 1, 2}, {1, 2, 3}};
  box.cell_dofs.resize(box.n_dofs);
  std::iota(box.cell_dofs.begin(), box.cell_dofs.end(), 0);
  MatrixFree<3, degree, degree + 1, 3> data;
  data.reinit(box);
  const std::vector<double> u = box.node_coordinates();
  DeviceView<double *> dst;
  data.initialize_dof_vector(dst);
  data.cell_loop(Compression(), to_device("Landau::test", u), dst);
  return std::inner_product(u.begin(), u.end(), to_host(dst).begin(), 0.);
}

TEST(CellFunctor, MayHoldTwoEvaluatorsOfAnySize)
{
  EXPECT_NEAR(compression_energy<2>(), 108, 1e-11);
  // On a GPU this cell is too large for shared memory.
  EXPECT_NEAR(compression_energy<7>(), 108, 1e-11);
}

/// (φ, ∂u/∂n) + (∂φ/∂n, c u).
struct Fluxes
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = evaluation_flags;

  LANDAU_INLINE void operator()(FEFaceEvaluation<3, 3> *phi, const int q) const
  {
    const Pack u = phi->get_value(q);
    phi->submit_value(phi->get_normal_derivative(q), q);
    phi->submit_normal_derivative(c(phi, q) * u, q);
  }

  PointValues<double> c;
};

TEST(Boundary, ObeysTheDivergenceTheorem)
{
  const MeshTables mesh = read_test_mesh("cube_q3");
  SpaceTables space(mesh, 1, gauss_rule(4));
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    for (int face = 0; face < 6; ++face) {
      std::vector<MapSample> samples;
      for (const Coordinates &point : space.face_points(face))
        samples.push_back(space.cells.samples[cell].moved(point));
      if (std::abs(samples[0].x[face / 2]) == 1)
        space.add_face(face, face, space.cells.dofs_of(cell), samples);
    }
  const auto data = std::make_shared<MatrixFree<3, 3>>();
  data->reinit(space);
  Operator<MatrixFree<3, 3>, Nothing, Fluxes> op;
  op.initialize(data, {},
                {data->boundary().tabulate([](const Coordinates &x) { return 3 + x[0] * x[0]; })});

  const std::vector<double> x = mesh.node_coordinates();
  std::vector<double> one(mesh.n_dofs, 1), square(space.n_dofs);
  one.resize(space.n_dofs);
  for (std::size_t k = 0; k < x.size(); ++k)
    square[k / 3] += x[k] * x[k];
  const auto form = [&](const std::vector<double> &test, const std::vector<double> &trial) {
    DeviceView<double *> dst;
    op.initialize_dof_vector(dst);
    op.vmult(dst, to_device("Landau::test", trial));
    return std::inner_product(test.begin(), test.end(), to_host(dst).begin(), 0.);
  };
  // ∫ ∇·∇|x|² and ∫ ∇·(c ∇|x|²) over [−1, 1]³.
  EXPECT_NEAR(form(one, square), 48, 1e-12);
  EXPECT_NEAR(form(square, one), 144 + 80. / 3, 1e-12);
}
} // namespace
} // namespace Landau::Testing
