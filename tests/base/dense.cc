#include <support/random.h>

#include <landau/base/gemm.h>
#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
HostMatrix random_matrix(const int n_rows, const int n_columns, const unsigned seed)
{
  HostMatrix matrix(n_rows, n_columns);
  std::ranges::copy(random_values(n_rows * n_columns, seed), &matrix(0, 0));
  return matrix;
}

std::vector<double> times(const HostMatrix &matrix, const std::vector<double> &x)
{
  std::vector<double> y(matrix.n_rows());
  for (int i = 0; i < matrix.n_rows(); ++i)
    for (int j = 0; j < matrix.n_columns(); ++j)
      y[i] += matrix(i, j) * x[j];
  return y;
}

TEST(Gemm, EqualsTheTripleLoopAtAwkwardSizes)
{
  Gemm gemm;
  std::mt19937 random(1);
  for (unsigned seed = 0; seed < 20; ++seed) {
    const int m = 1 + random() % 70, k = 1 + random() % 70, n = 1 + random() % 70;
    const Columns columns = Columns::for_vertices(n);
    const HostMatrix matrix = random_matrix(m, k, seed);
    const RandomRows src(k, columns, seed + 1), dst(m, columns, seed + 2);
    const bool add = seed % 2 == 1;
    std::vector<double> expected = times(matrix, src.column(n - 1));
    if (add)
      std::ranges::transform(expected, dst.column(n - 1), expected.begin(), std::plus());
    gemm.multiply(dst.rows, {"Landau::test", matrix}, src.rows, columns, add);
    EXPECT_LT(relative_error(dst.column(n - 1), expected), 1e-14) << m << ' ' << k << ' ' << n;
  }
}

// A new matrix may get the address of an old one, which a GPU has joined with others.
TEST(Gemm, MultipliesByMatricesSideBySide)
{
  Gemm gemm;
  const Columns columns = Columns::for_vertices(5);
  const RandomRows src(30, columns, 1), dst(21, columns, 2);
  for (unsigned seed = 0; seed < 10; ++seed) {
    const HostMatrix first = random_matrix(21, 13, seed), second = random_matrix(21, 17, seed + 10);
    const DeviceMatrix<double> left("Landau::test", first), right("Landau::test", second);
    const std::vector<double> x = src.column(4);
    std::vector<double> expected = times(first, {x.begin(), x.begin() + 13});
    std::ranges::transform(expected, times(second, {x.begin() + 13, x.end()}), expected.begin(),
                           std::plus());
    for (int repeat = 0; repeat < 2; ++repeat) {
      gemm.multiply(dst.rows, {std::array{&left, &right}, src.rows}, columns);
      EXPECT_LT(relative_error(dst.column(4), expected), 1e-14);
    }
  }
}

TEST(Gemm, InvertsForItsChunks)
{
  constexpr int n = 37, width = Gemm::chunk_width;
  const Gemm gemm;
  const HostMatrix matrix = random_matrix(n, n, 1);
  const DeviceMatrix<float> inverse = gemm.invert("Landau::test", matrix);
  const std::vector<double> x = random_values(n, 2), b = times(matrix, x);
  std::vector<float> chunk(n * width);
  for (int i = 0; i < n; ++i)
    chunk[i * width] = static_cast<float>(b[i]);
  const auto src = to_device("Landau::test", chunk), dst = to_device("Landau::test", chunk);
  const auto pointers =
      to_device("Landau::test",
                std::vector<FloatPointer>{{dst.data()}, {inverse.entries.data()}, {src.data()}});
  gemm.multiply_chunks(pointers.data(), pointers.data() + 1, pointers.data() + 2,
                       to_device("Landau::test", std::vector{1}).data(), n, 1);
  chunk = to_host(dst);
  for (int i = 0; i < n; ++i)
    EXPECT_NEAR(chunk[i * width], x[i], 1e-4);
}

TEST(Gemm, IsRightToSinglePrecisionForColumnsOfAnySize)
{
  Gemm gemm;
  gemm.precision = Precision::single;
  const HostMatrix matrix = random_matrix(41, 29, 1);
  DeviceMatrix<double> packed("Landau::test", matrix);
  keep_rounded_copy(packed);
  for (const int n : {1, 5, 12, 32, 45, 70}) {
    const Columns columns = Columns::for_vertices(n);
    const RandomRows src(29, columns, n), dst(41, columns, 2);
    std::vector<double> values = to_host(src.storage);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] *= std::array{1e60, 1e-60, 1.}[i % columns.stride % 3];
    copy_to_device(src.rows.data, values.data(), values.size());
    gemm.multiply(dst.rows, packed, src.rows, columns);
    for (int column = 0; column < n; ++column) {
      const double error = relative_error(dst.column(column), times(matrix, src.column(column)));
      EXPECT_LT(error, 1e-6) << column << " of " << n;
      EXPECT_EQ(error > 1e-12, Gemm::rounding_pays);
    }
  }
}

TEST(Gemm, GivesAFewColumnsTheBitsThatTheyHaveAmongMany)
{
  Gemm gemm;
  for (const Precision precision : {Precision::full, Precision::single})
    for (const int n_rows : {1, 13, 96, 211}) {
      gemm.precision = precision;
      DeviceMatrix<double> matrix("Landau::test", random_matrix(n_rows, 37, 1));
      keep_rounded_copy(matrix);
      const Columns all = Columns::for_vertices(pack_width);
      const RandomRows src(37, all, 2), expected(n_rows, all, 3), dst(n_rows, all, 4);
      gemm.multiply(expected.rows, matrix, src.rows, all);
      for (int n = pack_width - 1; n > 0; --n) {
        const Columns few = Columns::for_vertices(n);
        fill_idle_columns(src.rows, 37, few);
        gemm.multiply(dst.rows, matrix, src.rows, few);
        for (int column = 0; column < few.count; ++column)
          ASSERT_EQ(dst.column(column), expected.column(std::min(column, n - 1))) << n;
      }
    }
}

TEST(ExecutionScope, LendsItsInstanceWhileItLives)
{
  const auto identity = [] { return execution_space().impl_instance_id(); };
  const auto outer = identity();
#if KOKKOS_VERSION >= 40000
  const ExecutionSpace own =
      Kokkos::Experimental::partition_space(ExecutionSpace(), std::vector{1})[0];
#else
  const ExecutionSpace own;
#endif
  const Columns columns = Columns::for_vertices(3);
  const HostMatrix matrix = random_matrix(9, 7, 1);
  const RandomRows src(7, columns, 1), dst(9, columns, 2);
  {
    const ExecutionScope scope(own);
    EXPECT_EQ(identity(), own.impl_instance_id());
    Gemm().multiply(dst.rows, {"Landau::test", matrix}, src.rows, columns);
  }
  EXPECT_EQ(identity(), outer);
  EXPECT_LT(relative_error(dst.column(2), times(matrix, src.column(2))), 1e-14);
}

TEST(HostMatrix, InterpolatesTheColumnsAtTheRankOfTheMatrix)
{
  for (const int rank : {1, 30, 120, 300}) {
    const HostMatrix matrix = random_matrix(400, rank, 1) * random_matrix(rank, 300, 2);
    EXPECT_FALSE(interpolate_columns(matrix, 1e-10, rank - 1));
    const auto [left, right] =
        interpolate_columns(matrix, 1e-10, 300).value_or(LowRankFactors{{400, 0}, {0, 300}});
    EXPECT_EQ(right.n_rows(), rank);
    const std::vector<double> x = random_values(300, 3);
    EXPECT_LT(relative_error(times(left, times(right, x)), times(matrix, x)), 1e-11);
  }
}

TEST(HostMatrix, InvertsOrBecomesNan)
{
  const HostMatrix matrix = random_matrix(30, 30, 1);
  HostMatrix inverse = matrix;
  inverse.invert();
  const std::vector<double> x = random_values(30, 2);
  EXPECT_LT(relative_error(times(inverse, times(matrix, x)), x), 1e-12);
  HostMatrix zero(3, 3);
  zero.invert();
  EXPECT_TRUE(std::isnan(zero(1, 2)));
}

TEST(HostMatrix, CompressesASmoothKernelWithinItsBounds)
{
  HostMatrix matrix(60, 40);
  for (int i = 0; i < 60; ++i)
    for (int j = 0; j < 40; ++j)
      matrix(i, j) = 1 / (3 + i / 60. - j / 40.);
  const std::vector<double> row_bounds(60, 1e-6), column_bounds(40, 1e-7);
  const auto factors = compress(matrix, row_bounds, column_bounds, 10);
  ASSERT_TRUE(factors);
  for (int j = 0; j < 40; ++j) {
    std::vector<double> unit(40);
    unit[j] = 1;
    const std::vector<double> column = times(factors->left, times(factors->right, unit));
    for (int i = 0; i < 60; ++i)
      EXPECT_NEAR(column[i], matrix(i, j), 1e-13);
  }
  EXPECT_FALSE(compress(random_matrix(60, 40, 1), row_bounds, column_bounds, 10));
}

/// Adds n to each diagonal entry of @p matrices and solves.
void solve_shifted(const Vector matrices, const Vector x, const int n, const Columns &columns)
{
  for_each_pack<1>(
      "Landau::test", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        for (int i = 0; i < n; ++i)
          team.lanes(matrices).set(i * n + i, team.lanes(matrices)[i * n + i] + 1. * n);
        factorize_lu(team.lanes(matrices), n);
        solve_lu(team.lanes(matrices), n, team.lanes(x));
      });
}

TEST(SmallSolve, SolvesTheSystemOfEachLane)
{
  const int n = 5, vertex = 10;
  const Columns columns = Columns::for_vertices(vertex + 1);
  const RandomRows matrices(n * n, columns, 1), x(n, columns, 2);
  HostMatrix matrix(n, n);
  std::ranges::copy(matrices.column(vertex), &matrix(0, 0));
  for (int i = 0; i < n; ++i)
    matrix(i, i) += n;
  const std::vector<double> rhs = x.column(vertex);
  solve_shifted(matrices.rows, x.rows, n, columns);
  EXPECT_LT(relative_error(times(matrix, x.column(vertex)), rhs), 1e-14);
}

void exponentiate(const Vector x, const double factor, const int n_rows, const Columns &columns)
{
  for_each_pack(
      "Landau::test", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_rows, [&](const int i) {
          team.lanes(x).set(i, exponential(factor * team.lanes(x)[i]));
        });
      });
}

TEST(Pack, HasTheExponentialOfTheStandardLibrary)
{
  const Columns columns = Columns::for_vertices(1);
  for (const double factor : {0., 1., 30., 700., 1e4, 1e300}) {
    const RandomRows x(100, columns, 1);
    const std::vector<double> before = to_host(x.storage);
    exponentiate(x.rows, factor, 100, columns);
    const std::vector<double> after = to_host(x.storage);
    for (std::size_t i = 0; i < after.size(); ++i)
      if (const double exact = std::exp(factor * before[i]); exact < 1e305) {
        EXPECT_NEAR(after[i], exact, 5e-16 * exact + 1e-300) << factor * before[i];
      }
  }
}
} // namespace
} // namespace Landau::Testing
