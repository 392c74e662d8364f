// Stored systems of many sizes and patterns.

#include <support/host_csr.h>
#include <support/random.h>
#include <support/refusal.h>

#include <landau/solvers/batch_matrix.h>

#include <numeric>

namespace Landau::Testing
{
namespace
{
/// A chain with a few random links more.
CsrPattern random_pattern(const int n, const unsigned seed)
{
  std::mt19937 random(seed);
  std::vector<std::vector<int>> links;
  for (int i = 1; i < n; ++i)
    links.push_back({i, i - 1, static_cast<int>(random() % 3 == 0 ? random() % n : i)});
  return CsrPattern::from_groups(n, links);
}

/// Random entries, and a diagonal that dominates them.
HostCsr fill(const CsrPattern &pattern)
{
  HostCsr matrix = {pattern, random_values(pattern.columns.size(), 1)};
  for (int i = 0; i < pattern.n_rows(); ++i)
    for (int k = pattern.row_starts[i]; k < pattern.row_starts[i + 1]; ++k)
      if (pattern.columns[k] == i)
        matrix.values[k] += 1 + pattern.row_starts[i + 1] - pattern.row_starts[i];
  return matrix;
}

/// Systems with shared and with lone patterns. The largest spills from any scratch memory.
class Stored : public testing::Test
{
protected:
  Stored()
  {
    for (const int n : {37, 1, 0, 300, 37, 5})
      patterns.push_back(random_pattern(n, patterns.size()));
    for (int k = 0; k < 45; ++k)
      pattern_of_system.push_back(k < 6 ? k : k % 2 * 5);
  }

  void build()
  {
    CsrPattern all;
    for (const int p : pattern_of_system) {
      all.append(patterns[p]);
      starts.push_back(all.n_rows());
    }
    whole = fill(all);
    matrix = BatchMatrix(patterns, pattern_of_system);
    b = random_values(all.n_rows(), 2);
  }

  BatchReport solve(const BatchControl &control)
  {
    matrix.set_values(to_device("Landau::test", whole.values));
    BatchSolver solver(control);
    const DeviceView<double *> x("Landau::test", b.size());
    matrix.solve(solver, x, to_device("Landau::test", b));
    image = whole.multiply(to_host(x));
    return solver.report();
  }

  double residual(const int system) const
  {
    const int first = starts[system], size = starts[system + 1] - first;
    return size == 0 ? 0
                     : relative_error(std::span(image).subspan(first, size),
                                      std::span(b).subspan(first, size));
  }

  std::vector<CsrPattern> patterns;
  std::vector<int> pattern_of_system, starts = {0};
  HostCsr whole;
  BatchMatrix matrix;
  std::vector<double> b, image;
};

TEST_F(Stored, SolveWithEveryMethodAndPreconditioner)
{
  build();
  for (const KrylovMethod method :
       {KrylovMethod::bicg, KrylovMethod::bicgstab, KrylovMethod::tfqmr, KrylovMethod::gmres})
    for (const BatchPreconditioner kind :
         {BatchPreconditioner::none, BatchPreconditioner::jacobi,
          BatchPreconditioner::point_block_jacobi, BatchPreconditioner::shared_inverse}) {
      const BatchReport report = solve({method, kind, {1e-12}, 3});
      EXPECT_EQ(report.count(Status::converged), 45) << report.summary();
      for (int k = 0; k < 45; ++k)
        EXPECT_LT(residual(k), 1.001e-12);
      // A lone system's shared inverse is its own.
      if (kind == BatchPreconditioner::shared_inverse) {
        EXPECT_EQ(report.systems[3].n_iterations, 1);
      }
    }
}

TEST_F(Stored, MultiplyAndSpill)
{
  patterns[3] = random_pattern(7000, 3);
  build();
  solve({});
  EXPECT_LT(relative_error(image, b), 1e-10);
  const DeviceView<double *> dst("Landau::test", b.size()), src = to_device("Landau::test", b);
  matrix.vmult(dst, src);
  EXPECT_LT(relative_error(to_host(dst), whole.multiply(b)), 1e-15);
  matrix.Tvmult(dst, src);
  EXPECT_LT(relative_error(to_host(dst), whole.multiply(b, true)), 1e-15);
}

TEST_F(Stored, ReportAZeroDiagonalThatPivotingSurvives)
{
  build();
  whole.values[whole.pattern.row_starts[starts[6]]] = 0;
  BatchReport report = solve({.method = KrylovMethod::gmres});
  EXPECT_EQ(report.count(Status::converged), 44);
  EXPECT_THAT([&] { report.require_converged(); }, is_refused_for("system 6 broke down"));
  EXPECT_LT(residual(8), 1e-10);
  report = solve({KrylovMethod::gmres, BatchPreconditioner::point_block_jacobi, {}, 37});
  EXPECT_EQ(report.systems[6].n_iterations, 1);
  EXPECT_LT(residual(6), 1e-10);
}

TEST_F(Stored, ReportAZeroDiagonalOfALoneSystem)
{
  build();
  whole.values[whole.pattern.row_starts[starts[3]]] = 0;
  const BatchReport report = solve({.keep_history = true});
  EXPECT_EQ(report.count(Status::converged), 44);
  EXPECT_EQ(report.systems[3].status, Status::breakdown);
  EXPECT_EQ(report.systems[4].history.size(), report.systems[4].n_iterations + 1);
  EXPECT_NEAR(report.systems[4].residual, residual(4), 1e-15);
}

TEST_F(Stored, AreFoundInAShuffledMatrix)
{
  build();
  std::vector<int> place(b.size());
  std::iota(place.begin(), place.end(), 0);
  std::shuffle(place.begin(), place.end(), std::mt19937(0));
  std::vector<std::vector<int>> links;
  for (int i = 0; i < whole.pattern.n_rows(); ++i)
    for (int k = whole.pattern.row_starts[i]; k < whole.pattern.row_starts[i + 1]; ++k)
      links.push_back({place[i], place[whole.pattern.columns[k]]});
  whole = fill(CsrPattern::from_groups(whole.pattern.n_rows(), links));
  matrix = BatchMatrix(whole.pattern, connected_blocks(whole.pattern));
  EXPECT_EQ(solve({}).count(Status::converged), 44);
  EXPECT_LT(relative_error(image, b), 1e-10);
}

TEST(ConnectedBlocks, FollowAChain)
{
  const auto blocks =
      connected_blocks(CsrPattern::from_groups(7, {{3, 0}, {0, 5}, {5, 1}, {2, 6}}));
  EXPECT_THAT(blocks,
              testing::ElementsAre(testing::AnyOf(std::vector{3, 0, 5, 1}, std::vector{1, 5, 0, 3}),
                                   testing::UnorderedElementsAre(2, 6), std::vector{4}));
}

TEST(BlocksFromAList, DropWhatCouplesThem)
{
  const CsrPattern pattern = CsrPattern::from_groups(3, {{0, 1, 2}});
  BatchMatrix matrix(pattern, {{2, 0}, {1}});
  matrix.set_values(to_device("Landau::test", std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9}));
  const DeviceView<double *> dst("Landau::test", 3);
  matrix.vmult(dst, to_device("Landau::test", std::vector<double>{1, 10, 100}));
  EXPECT_THAT(to_host(dst), testing::ElementsAre(301, 50, 907));

  EXPECT_THAT([&] { BatchMatrix(pattern, {{0, 1}, {1, 2}}); }, is_refused_for("Row 1 is in 2"));
  EXPECT_THAT([&] { BatchMatrix(std::vector{pattern}, std::vector{0, 1}); },
              is_refused_for("pattern 1"));
  EXPECT_THAT([] { BatchMatrix(std::vector{CsrPattern{{0, 2}, {0, 0}}}, std::vector{0}); },
              is_refused_for("twice"));
  EXPECT_THAT([&] { matrix.set_values(dst); }, is_refused_for("9 entries"));
  BatchSolver solver({.krylov = {.restart = 31}});
  EXPECT_THAT([&] { matrix.solve(solver, dst, dst); }, is_refused_for("restart"));
}
} // namespace
} // namespace Landau::Testing
