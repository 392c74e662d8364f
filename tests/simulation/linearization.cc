// The species blocks, matrix-free and assembled.

#include <support/cases.h>
#include <support/host_csr.h>
#include <support/random.h>

#include <landau/physics/pointwise_term.h>
#include <landau/simulation/linearization.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
struct Absorber
{
  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    return {.loss_rate = 1e4 + std::abs(p.v_parallel) / 1e3};
  }
};

/// The pair case on two different meshes, with a field, a further term and two sets of levels.
class Blocks : public testing::Test
{
protected:
  static ReferenceCase make_case()
  {
    ReferenceCase setup = read_case("pair");
    setup.plasma.grids[1].mesh = read_test_mesh("offcentre_q3");
    return setup;
  }

  Blocks()
  {
    op.add_term(std::make_shared<PointwiseTerm<Absorber>>(Absorber()));
    std::vector<int> levels(2 * n_vertices);
    for (int vertex = 0; vertex < n_vertices; vertex += 9)
      levels[2 * vertex] = 1;
    copy_to_device(batch.level.data(), levels.data(), levels.size());
    op.initialize(batch, narrow_batch(setup.states, n_vertices));
  }

  static constexpr int n_vertices = 43;
  const ReferenceCase setup = make_case();
  const Conditions conditions = {.electric_field = 1.};
  BatchOperator op{setup.plasma};
  const Batch batch = make_batch(setup.plasma, n_vertices),
              image = make_batch(setup.plasma, n_vertices);
  Linearization linearization{op};
  const std::vector<double> random = random_values(batch.f.size(), 1);
  const DeviceView<double *> src = to_device("Landau::test", random), dst = flatten(image.f);
};

TEST_F(Blocks, AreAssembledAsTheMatrixFreeProducts)
{
  SparseMatrix<double> matrix;
  linearization.reinit(batch, {.mass = 0, .stiffness = -1}, conditions);
  linearization.assemble(matrix);
  op.evaluate(image.f, batch, conditions);
  EXPECT_LT(relative_error(HostCsr::from(matrix).multiply(to_host(batch.f)), to_host(dst)), 1e-13);

  const int *columns = matrix.pattern.columns.data();
  linearization.reinit(batch, {.mass = 1, .stiffness = 0}, conditions);
  linearization.assemble(matrix);
  EXPECT_EQ(matrix.pattern.columns.data(), columns);
  op.apply_mass(image.f, BatchOperator::Values(src.data(), batch.f.layout()));
  EXPECT_LT(relative_error(HostCsr::from(matrix).multiply(random), to_host(dst)), 1e-14);

  linearization.reinit(batch, {.mass = 1 / setup.step}, conditions);
  linearization.assemble(matrix);
  const std::vector<double> expected = HostCsr::from(matrix).multiply(random);
  linearization.apply_blocks(dst, src);
  EXPECT_LT(relative_error(to_host(dst), expected), 1e-14);
  BatchMatrix stored;
  linearization.assemble(stored);
  stored.vmult(dst, src);
  EXPECT_LT(relative_error(to_host(dst), expected), 1e-14);
}

TEST_F(Blocks, AreSolvedWithoutAMatrixByEachMethod)
{
  linearization.reinit(batch, {1, setup.step}, conditions);
  const DeviceView<double *> rhs("Landau::test", src.size());
  linearization.apply_blocks(rhs, src);
  // Only the ions of vertex 10 get a NaN.
  const int n = setup.plasma.n_unknowns();
  const double not_a_number = NAN;
  copy_to_device(rhs.data() + 11 * n - 1, &not_a_number, 1);
  for (const KrylovMethod method :
       {KrylovMethod::bicg, KrylovMethod::bicgstab, KrylovMethod::tfqmr, KrylovMethod::gmres}) {
    const BatchReport report =
        linearization.solve_blocks(dst, rhs, {.method = method, .krylov = {1e-11}});
    EXPECT_EQ(report.count(Status::converged), 2 * n_vertices - 1) << report.summary();
    EXPECT_EQ(report.systems[21].status, Status::not_finite);
    std::vector<double> x = to_host(dst);
    std::copy_n(&random[10 * n + 193], n - 193, &x[10 * n + 193]);
    EXPECT_LT(relative_error(x, random), 1e-7);
  }
}

TEST_F(Blocks, HaveTheDiagonalOfTheirMatrix)
{
  // One iteration of GMRES gives a multiple of D⁻¹ b.
  linearization.reinit(batch, {1, setup.step}, conditions);
  linearization.solve_blocks(dst, src,
                             {.method = KrylovMethod::gmres, .krylov = {.max_iterations = 1}});
  const std::vector<double> x = to_host(dst);
  SparseMatrix<double> matrix;
  linearization.assemble(matrix);
  const HostCsr host = HostCsr::from(matrix);
  std::vector<double> factors;
  for (int i = 0; i < 193; ++i)
    for (int k = host.pattern.row_starts[i]; k < host.pattern.row_starts[i + 1]; ++k)
      if (host.pattern.columns[k] == i)
        factors.push_back(host.values[k] * x[i] / random[i]);
  EXPECT_LT(relative_error(factors, std::vector<double>(193, factors[0])), 1e-13);
}

TEST_F(Blocks, ComeWithTheExactJacobian)
{
  const BatchOperator::Values direction(src.data(), batch.f.layout());
  op.apply_mass(image.f, direction);
  std::vector<double> expected = to_host(dst);
  op.apply_jacobian(image.f, direction, batch, conditions);
  const std::vector<double> derivative = to_host(dst);
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] -= setup.step * derivative[i];
  linearization.reinit(batch, {1, setup.step}, conditions);
  Kokkos::deep_copy(batch.f, 0);
  linearization.apply_jacobian(dst, src);
  EXPECT_LT(relative_error(to_host(dst), expected), 1e-14);
}

void expect_right_blocks(const ReferenceCase &setup, const int n_vertices)
{
  BatchOperator op(setup.plasma);
  const Batch batch = initial_batch(op, narrow_batch(setup.states, n_vertices)),
              image = make_batch(setup.plasma, n_vertices);
  const DeviceView<double *> f = flatten(batch.f), dst = flatten(image.f),
                             x("Landau::test", f.size());
  op.evaluate(image.f, batch, {});
  const std::vector<double> expected = to_host(dst);
  Linearization linearization(op);
  linearization.reinit(batch, {.mass = 0, .stiffness = -1}, {});
  SparseMatrix<double> matrix;
  linearization.assemble(matrix);
  EXPECT_LT(relative_error(HostCsr::from(matrix).multiply(to_host(f)), expected), 1e-12);
  linearization.apply_blocks(dst, f);
  EXPECT_LT(relative_error(to_host(dst), expected), 1e-12);

  linearization.reinit(batch, {1, setup.step}, {});
  linearization.apply_blocks(dst, f);
  for (const KrylovMethod method : {KrylovMethod::bicg, KrylovMethod::bicgstab}) {
    const BatchReport report = linearization.solve_blocks(x, dst, {.method = method});
    EXPECT_EQ(report.count(Status::converged), n_vertices * setup.plasma.n_species());
    EXPECT_LT(relative_error(to_host(x), to_host(f)), 1e-7);
  }
}

TEST(FewVertices, TakeSpeciesAsLanes)
{
  for (const int n_vertices : {1, 2, 3, 5})
    expect_right_blocks(read_case("tungsten"), n_vertices);
}

TEST(FewVertices, TakeCellsAsLanes)
{
  ReferenceCase setup = read_case("pair");
  expect_right_blocks(setup, 1);
  setup.plasma.grids[1].mesh = read_test_mesh("offcentre_q3");
  for (const int n_vertices : {1, 3})
    expect_right_blocks(setup, n_vertices);
}
} // namespace
} // namespace Landau::Testing
