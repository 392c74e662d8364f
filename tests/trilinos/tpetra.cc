// Our matrices and operators in Tpetra, Belos and Amesos2.

#include <mesh/space.h>
#include <support/cases.h>
#include <support/random.h>

#include <landau/mesh/portable_operator.h>
#include <landau/simulation/linearization.h>
#include <landau/solvers/point_block_jacobi.h>
#include <landau/trilinos/solvers.h>
#include <landau/trilinos/tpetra.h>

#include <deal.II/fe/fe_system.h>

#include <TpetraExt_MatrixMatrix.hpp>

namespace Landau::Testing
{
namespace
{
using namespace Trilinos;

/// |a − b| / |b| over all ranks.
double distance(const MultiVector &a, const MultiVector &b)
{
  MultiVector difference(a, Teuchos::Copy);
  difference.update(-1, b, 1);
  return difference.getVector(0)->norm2() / b.getVector(0)->norm2();
}

/// Of three ranks the first has two vertices, the second none and the third one.
class Plasmas : public testing::Test
{
protected:
  SparseMatrix<double> assemble(const Linearization::Factors &factors)
  {
    SparseMatrix<double> matrix;
    linearization.reinit(batch, factors);
    linearization.assemble(matrix);
    return matrix;
  }

  MultiVector product(const Trilinos::Operator &matrix, const MultiVector &src,
                      const Teuchos::ETransp mode = Teuchos::NO_TRANS) const
  {
    MultiVector dst(map, 1);
    matrix.apply(src, dst, mode);
    return dst;
  }

  const int n_vertices = (dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) + 2) % 3;
  const ReferenceCase setup = read_case("pair");
  BatchOperator op{setup.plasma};
  const Batch batch = initial_batch(op, wide_batch(setup.states, n_vertices));
  Linearization linearization{op};
  const Teuchos::RCP<const Map> map = make_map(batch.f.size(), MPI_COMM_WORLD);
  const DeviceView<double *> values = to_device("Landau::test", random_values(batch.f.size(), 1));
  const MultiVector x = *view_vector(map, values);
};

TEST_F(Plasmas, GiveMatricesThatTpetraWorksOn)
{
  const double shift = 1 / setup.step;
  const auto M = view_matrix(map, assemble({1, 0})), A = view_matrix(map, assemble({0, 1}));
  SparseMatrix<double> ours = assemble({shift, 1});
  const auto shifted = view_matrix(map, ours);
  const auto matrix_free =
      make_operator(map, [&](auto &dst, auto &src) { linearization.apply_blocks(dst, src); });
  const MultiVector y = product(*matrix_free, x);
  EXPECT_LT(distance(product(*shifted, x), y), 1e-14);

  BatchMatrix stored;
  linearization.assemble(stored);
  EXPECT_LT(distance(product(*shifted, x, Teuchos::TRANS),
                     product(*view_operator(map, stored), x, Teuchos::TRANS)),
            1e-14);

  MultiVector sum = product(*A, x);
  M->apply(x, sum, Teuchos::NO_TRANS, shift, 1);
  EXPECT_LT(distance(sum, y), 1e-14);
  matrix_free->apply(x, sum, Teuchos::NO_TRANS, 3, -2);
  EXPECT_LT(distance(sum, y), 1e-14);
  EXPECT_LT(distance(product(*Tpetra::MatrixMatrix::add(shift, false, *M, 1., false, *A), x), y),
            1e-14);

  CrsMatrix square(map, 0);
  Tpetra::MatrixMatrix::Multiply(*M, false, *shifted, false, square);
  EXPECT_LT(distance(product(square, x), product(*M, y)), 1e-14);

  CrsMatrix copy(*shifted, Teuchos::Copy);
  copy.resumeFill();
  copy.scale(0.5);
  copy.fillComplete();
  copy.apply(x, sum, Teuchos::NO_TRANS, 2);
  EXPECT_LT(distance(sum, y), 1e-14);

  shifted->resumeFill();
  shifted->setAllToScalar(0);
  shifted->fillComplete();
  EXPECT_THAT(to_host(ours.values), testing::Each(0));
  linearization.assemble(ours);
  EXPECT_LT(distance(product(*shifted, x), y), 1e-14);

  const std::shared_ptr<DirectSolver> lu = make_amesos_solver();
  lu->factorize(ours);
  const auto inverse = make_operator(map, [&](auto &dst, auto &src) { lu->solve(dst, src); });
  EXPECT_LT(distance(product(*inverse, y), x), 1e-11);
}

TEST_F(Plasmas, GiveOperatorsThatBelosSolvesWith)
{
  linearization.reinit(batch, {1, setup.step});
  const LinearMap jacobian = [&](auto &dst, auto &src) { linearization.apply_jacobian(dst, src); };
  const DeviceView<double *> rhs("Landau::test", values.size()),
      solution("Landau::test", values.size());
  jacobian(rhs, values);
  const int n_iterations = make_belos_solver(MPI_COMM_WORLD)
                               ->solve(jacobian,
                                       [&](auto &dst, auto &src) {
                                         linearization.solve_blocks(dst, src, {.krylov = {1e-3}});
                                       },
                                       solution, rhs, {1e-12});
  EXPECT_LT(n_iterations, 30);
  EXPECT_LT(distance(*view_vector(map, solution), x), 1e-8);
}

TEST_F(Plasmas, PassTheirMemoryToAnOperator)
{
  const DeviceView<double *> image("Landau::test", values.size());
  int n_calls = 0;
  const auto spy = make_operator(map, [&](auto &dst, auto &src) {
    // An empty vector has no particular address.
    n_calls += src.size() == 0 || (dst.data() == image.data() && src.data() == values.data());
  });
  spy->apply(x, *view_vector(map, image));
  EXPECT_EQ(n_calls, 1);
  EXPECT_THAT([&] { product(*spy, x, Teuchos::TRANS); }, is_refused_for("transposed"));
}

TEST(Steps, WithTrilinosKeepABadVertexToItself)
{
  const ReferenceCase setup = read_case("pair");
  const auto advance = [&](const BatchStepper::AdditionalData &data) {
    BatchStepper stepper(setup.plasma, data);
    const Batch batch = initial_batch(stepper.get_operator(), wide_batch(setup.states, 11));
    batch.f(10, 0) = NAN;
    const StepReport report = stepper.advance(batch, setup.step);
    EXPECT_EQ(report.n_solved_by(data.first_rung), 10);
    EXPECT_EQ(report.vertices[10].status, Status::not_finite);
    return to_host(batch.slice(0, 10).f);
  };
  const std::vector<double> expected = advance({});
  EXPECT_LT(relative_error(advance({.extensions = {make_amesos_solver, {}}}), expected), 1e-9);
  EXPECT_LT(relative_error(advance({.first_rung = Rung::newton_krylov,
                                    .extensions = {{}, make_belos_solver()}}),
                           expected),
            1e-9);
}

struct CountingSolver : DirectSolver
{
  explicit CountingSolver(int &n_factorizations) : n_factorizations(n_factorizations) {}

  void factorize(const SparseMatrix<double> &matrix) override
  {
    ++n_factorizations;
    lu->factorize(matrix);
  }

  void solve(const DeviceView<double *> &x, const DeviceView<const double *> &b) const override
  {
    lu->solve(x, b);
  }

  std::shared_ptr<DirectSolver> lu = make_amesos_solver();
  int &n_factorizations;
};

TEST(Stepper, KeepsTheFactorsOfItsLastThreeBlocks)
{
  ReferenceCase setup = read_case("pair");
  setup.plasma.collisions = Collisions::test_particle;
  int count = 0;
  BatchStepper stepper(
      setup.plasma, {.extensions = {[&] { return std::make_shared<CountingSolver>(count); }, {}}});
  const Batch batch = initial_batch(stepper.get_operator(), setup.states);
  std::vector<int> counts;
  for (const double field : {1, 1, -1, 1, 3, 4, 1, -1}) {
    const StepReport report = stepper.advance(batch, setup.step, {field});
    EXPECT_EQ(report.n_solved_by(Rung::anderson), 1);
    // The factors of other blocks would need more.
    EXPECT_LE(report.vertices[0].n_evaluations, 3);
    counts.push_back(count);
  }
  EXPECT_EQ(counts, (std::vector{1, 1, 2, 2, 3, 4, 4, 5}));
}

/// (φ, u) + (ε(φ), ε(u)).
struct Strain
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = evaluation_flags;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    phi->submit_value(phi->get_value(q), q);
    phi->submit_gradient(phi->get_symmetric_gradient(q), q);
  }
};

TEST(FiniteElements, GiveOperatorsThatBelosSolvesWith)
{
  Forest<2> disc(MPI_COMM_WORLD);
  dealii::GridGenerator::hyper_ball(disc);
  disc.refine_global(1);
  refine_randomly(disc, 1);
  Space<2> space(disc, 2);
  space.dof_handler.distribute_dofs(dealii::FESystem<2>(space.fe, 2));
  space.constraints.clear();
  space.constraints.reinit(dealii::DoFTools::extract_locally_relevant_dofs(space.dof_handler));
  dealii::DoFTools::make_hanging_node_constraints(space.dof_handler, space.constraints);
  space.constraints.close();

  using Data = Portable::MatrixFree<2, 2, 3, 2>;
  const auto data = std::make_shared<Data>();
  data->reinit(space.dof_handler, space.constraints, dealii::QGauss<1>(3));
  Portable::Operator<Data, Strain> op;
  op.initialize(data);
  PointBlockJacobi<> jacobi;
  jacobi.initialize(op);

  Data::VectorType expected, rhs;
  op.initialize_dof_vector(expected);
  op.initialize_dof_vector(rhs);
  for (const auto i : expected.locally_owned_elements())
    expected(i) = std::sin(i);
  op.vmult(rhs, expected);

  const std::size_t n_owned = rhs.locally_owned_size();
  const auto map = make_map(n_owned, MPI_COMM_WORLD);
  const auto as_map = [&](const auto &matrix) -> LinearMap {
    return [&, tpetra = view_operator(map, matrix)](auto &dst, auto &src) {
      tpetra->apply(*view_vector(map, to_device("Landau::test", to_host(src))),
                    *view_vector(map, dst));
    };
  };
  const DeviceView<double *> x("Landau::test", n_owned);
  make_belos_solver(MPI_COMM_WORLD)
      ->solve(as_map(op), as_map(jacobi), x, DeviceView<double *>(rhs.get_values(), n_owned),
              {1e-12, 5000, 200});
  EXPECT_LT(distance(*view_vector(map, x),
                     *view_vector(map, DeviceView<double *>(expected.get_values(), n_owned))),
            1e-9);
}
} // namespace
} // namespace Landau::Testing
