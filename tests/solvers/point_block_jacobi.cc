#include <support/cases.h>
#include <support/elasticity.h>
#include <support/host_csr.h>
#include <support/random.h>

#include <landau/solvers/point_block_jacobi.h>

#include <gmock/gmock.h>

#include <numeric>

namespace Landau::Testing
{
namespace
{
TEST(PointBlockJacobi, InvertsBlocksOfAnySizeWithPivoting)
{
  std::vector<int> rows(75);
  std::iota(rows.begin(), rows.end(), 0);
  std::shuffle(rows.begin(), rows.end(), std::mt19937(0));
  std::vector<std::vector<int>> blocks;
  auto next = rows.begin();
  for (const int size : {3, 1, 2, 7, 40, 22}) {
    blocks.emplace_back(next, next + size);
    next += size;
  }
  SparseMatrix<double> matrix(CsrPattern::from_groups(75, blocks));
  PointBlockJacobi<> jacobi(blocks);

  const std::vector<double> b = random_values(75, 1);
  const DeviceView<double *> x("Landau::test", 75), rhs = to_device("Landau::test", b);
  HostCsr host = HostCsr::from(matrix);
  for (unsigned seed = 0; seed < 3; ++seed) {
    host.values = random_values(host.values.size(), seed);
    for (int i = 0; i < 75; ++i)
      for (int k = host.pattern.row_starts[i]; k < host.pattern.row_starts[i + 1]; ++k)
        if (host.pattern.columns[k] == i && i != blocks[1][0])
          host.values[k] = 0;
    matrix.values = to_device("Landau::test", host.values);
    jacobi.update(matrix);
    jacobi.vmult(x, rhs);
    EXPECT_LT(relative_error(host.multiply(to_host(x)), b), 1e-12);
    jacobi.Tvmult(x, rhs);
    EXPECT_LT(relative_error(host.multiply(to_host(x), true), b), 1e-12);
  }

  std::fill_n(&host.values[host.pattern.row_starts[blocks[3][2]]], 7, 0);
  matrix.values = to_device("Landau::test", host.values);
  EXPECT_THAT([&] { jacobi.update(matrix); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(
                  "Block 3, which starts with row " + std::to_string(blocks[3][0]) + ",")));
}

TEST(PointBlockJacobi, BeatsJacobiOnElasticity)
{
  const auto data = std::make_shared<MatrixFree<3, 2, 3, 3>>();
  data->reinit(read_test_mesh("cube_q2"));
  Operator<MatrixFree<3, 2, 3, 3>, Elasticity> op;
  op.initialize(data);
  PointBlockJacobi<> blocks;
  blocks.initialize(op);
  const std::vector<double> rhs = random_values(data->get().n_dofs, 1);
  EXPECT_LT(count_cg_iterations(op, blocks, rhs),
            0.9 * count_cg_iterations(op, make_jacobi(op), rhs));
}
} // namespace
} // namespace Landau::Testing
