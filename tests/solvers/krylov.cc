// Each Krylov method on a matrix-free operator, in each vector space, against true residuals.

#include <support/random.h>

#include <landau/base/host_matrix.h>
#include <landau/solvers/batch_solver.h>
#include <landau/solvers/lockstep_space.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
constexpr int n = 25, n_systems = 40, restart = 5;

/// Tridiagonal matrices with the rows (−1 − skew, 4 + c_i, −1 + skew), or zero if c_0 = −4.
struct Tridiagonal : EqualSystems
{
  LANDAU_INLINE Pack entry(const Team &team, const int i, const int j) const
  {
    const Lanes<const double> own = team.lanes(c);
    const Pack value =
        i == j ? 4 + own[i] : broadcast(i - j == 1 || j - i == 1 ? -1 + (j - i) * skew : 0);
    return select(own[0] == -4., Pack{}, value);
  }

  LANDAU_INLINE void multiply(const Team &team, const Lanes<double> &dst, const Lanes<double> &src,
                              const bool transpose) const
  {
    team.for_each(0, n, [&](const int i) {
      Pack sum = {};
      for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < n; ++j)
        sum += (transpose ? entry(team, j, i) : entry(team, i, j)) * src[j];
      dst.set(i, sum);
    });
  }

  LANDAU_INLINE void vmult(const Team &team, const Lanes<double> &dst,
                           const Lanes<double> &src) const
  {
    multiply(team, dst, src, false);
  }

  LANDAU_INLINE void Tvmult(const Team &team, const Lanes<double> &dst,
                            const Lanes<double> &src) const
  {
    multiply(team, dst, src, true);
  }

  LANDAU_INLINE const double *shared_inverse(const Team &) const { return inverse; }

  void multiply_tile(const Vector dst, const Vector src, const bool transpose) const
  {
    const Tridiagonal self = *this;
    for_each_pack(
        "Landau::test", Columns::for_vertices(n_systems), 1, KOKKOS_LAMBDA(const PackTeam &team) {
          self.multiply(team, team.lanes(dst), team.lanes(src), transpose);
        });
  }

  ConstVector c;
  double skew;
  const double *inverse;
};

struct TransposableMap
{
  static constexpr bool has_transpose = true;
  std::function<void(Vector dst, Vector src)> vmult, Tvmult;
};

class Krylov : public testing::TestWithParam<KrylovMethod>
{
protected:
  Krylov()
  {
    HostMatrix transposed(n, n);
    for (int i = 0; i < n; ++i)
      for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j)
        transposed(j, i) = i == j ? 4 : -1 + (j - i) * skew;
    transposed.invert();
    inverse = to_device("Landau::test", std::vector(&transposed(0, 0), &transposed(0, 0) + n * n));
  }

  Tridiagonal systems() const { return {{n_systems, n}, c.rows, skew, inverse.data()}; }

  /// |b − A x| / |b|, on the host.
  double true_residual(const int system, const std::vector<double> &x,
                       const std::vector<double> &b) const
  {
    std::vector<double> image = c.column(system);
    for (int i = 0; i < n; ++i)
      image[i] = (4 + image[i]) * x[i] - (i > 0 ? (1 + skew) * x[i - 1] : 0) -
                 (i + 1 < n ? (1 - skew) * x[i + 1] : 0);
    return relative_error(image, b);
  }

  static std::vector<double> part(const std::vector<double> &all, const int system)
  {
    return {all.begin() + system * n, all.begin() + (system + 1) * n};
  }

  BatchReport solve(BatchControl control)
  {
    control.method = GetParam();
    control.krylov.restart = restart;
    BatchSolver solver(control);
    const DeviceView<double *> solution = to_device("Landau::test", x);
    solver.solve(systems(), solution, to_device("Landau::test", b));
    x = to_host(solution);
    return solver.report();
  }

  double residual(const int system) const
  {
    return true_residual(system, part(x, system), part(b, system));
  }

  const double skew = GetParam() == KrylovMethod::cg ? 0 : 0.75;
  const Columns columns = Columns::for_vertices(n_systems);
  const RandomRows c{n, columns, 1};
  DeviceView<double *> inverse;
  std::vector<double> b = random_values(n * n_systems, 2),
                      x = std::vector<double>(n * n_systems, NAN);
};

TEST_P(Krylov, MeetsItsToleranceAndLeavesBadSystemsToThemselves)
{
  std::fill_n(b.begin(), n, 0);
  b[n] = NAN;
  const double singular = -4;
  copy_to_device(&c.rows(0, 2), &singular, 1);
  std::vector<int> totals;
  for (const BatchPreconditioner kind :
       {BatchPreconditioner::none, BatchPreconditioner::jacobi,
        BatchPreconditioner::point_block_jacobi, BatchPreconditioner::shared_inverse}) {
    SCOPED_TRACE(static_cast<int>(kind));
    const BatchReport report =
        solve({.preconditioner = kind, .krylov = {1e-11}, .block_size = 4, .keep_history = true});
    EXPECT_EQ(report.systems[0].status, Status::converged);
    EXPECT_EQ(report.systems[0].n_iterations, 0);
    EXPECT_EQ(part(x, 0), std::vector<double>(n));
    EXPECT_EQ(report.systems[1].status, Status::not_finite);
    EXPECT_EQ(report.systems[2].status, Status::breakdown);
    EXPECT_THAT(report.summary(), testing::HasSubstr("40 systems; 38 converged; 1 broke down"));
    EXPECT_THAT([&] { report.require_converged(); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("system 1 ")));
    int total = 0;
    for (int k = 3; k < n_systems; ++k) {
      const SystemReport &system = report.systems[k];
      EXPECT_EQ(system.status, Status::converged);
      EXPECT_LE(system.residual, 1e-11);
      EXPECT_NEAR(system.residual, residual(k), 1e-15);
      ASSERT_EQ(system.history.size(), system.n_iterations + 1);
      EXPECT_DOUBLE_EQ(system.history[0], 1);
      EXPECT_GT(system.history[system.n_iterations - 1], 1e-11);
      total += system.n_iterations;
    }
    totals.push_back(total);
  }
  EXPECT_LT(std::max(totals[2], totals[3]), std::min(totals[0], totals[1]));
}

TEST_P(Krylov, TakesJacobiForPointBlocksOfOneRow)
{
  const auto after_two_iterations = [&](const BatchPreconditioner kind) {
    solve({.preconditioner = kind, .krylov = {.max_iterations = 2}});
    return x;
  };
  const std::vector<double> jacobi = after_two_iterations(BatchPreconditioner::jacobi);
  EXPECT_LT(relative_error(after_two_iterations(BatchPreconditioner::point_block_jacobi), jacobi),
            1e-12);
  EXPECT_GT(relative_error(after_two_iterations(BatchPreconditioner::none), jacobi), 1e-4);
}

TEST_P(Krylov, DoesNotCallTheLimitConverged)
{
  for (const SystemReport &system : solve({.krylov = {1e-11, 3}}).systems) {
    EXPECT_EQ(system.status, Status::iteration_limit);
    EXPECT_EQ(system.n_iterations, 3);
  }
  // The recurrences fall below this tolerance, but the true residual cannot.
  EXPECT_EQ(solve({.krylov = {1e-19, 200}}).count(Status::converged), 0);
}

TEST_P(Krylov, StartsFromAGuess)
{
  const BatchReport loose = solve({.krylov = {1e-6}});
  const BatchControl control = {.krylov = {.tolerance = 1e-12, .use_initial_guess = true}};
  const BatchReport continued = solve(control);
  for (int k = 0; k < n_systems; ++k) {
    EXPECT_LT(residual(k), 1.001e-12);
    EXPECT_LE(continued.systems[k].n_iterations, 2 * loose.systems[k].n_iterations);
  }
  std::fill_n(b.begin(), n, 0);
  std::vector<double> expected = x;
  std::fill_n(expected.begin(), n, 0);
  for (const SystemReport &system : solve(control).systems) {
    EXPECT_EQ(system.status, Status::converged);
    EXPECT_EQ(system.n_iterations, 0);
  }
  EXPECT_EQ(x, expected);
}

TEST_P(Krylov, RunsInLockstepFromTheHost)
{
  const RandomRows rhs(n, columns, 3), solution(n, columns, 4);
  const auto weights = to_device("Landau::test", std::vector<double>(n * columns.stride, 2));
  const auto starts = to_device("Landau::test", std::vector{0, n});
  LockstepSpace space;
  space.reinit({n, 1, starts.data(), weights.data()}, {weights.data(), columns.stride}, columns,
               n_work_vectors(GetParam(), restart));
  const auto scale = [&](Vector dst, Vector src) { assign(dst, n, columns, src, 0.25); };
  KrylovMonitor monitor(space, {.tolerance = 1e-11, .restart = restart});
  solve_krylov(
      GetParam(), monitor,
      TransposableMap{[&](Vector dst, Vector src) { systems().multiply_tile(dst, src, false); },
                      [&](Vector dst, Vector src) { systems().multiply_tile(dst, src, true); }},
      TransposableMap{scale, scale}, solution.rows, rhs.rows);
  for (int k = 0; k < n_systems; ++k) {
    EXPECT_EQ(monitor.status[k], code(Status::converged));
    EXPECT_GT(monitor.n_iterations[k], restart);
    EXPECT_LT(true_residual(k, solution.column(k), rhs.column(k)), 1.001e-11);
  }
}

std::string name_of(const testing::TestParamInfo<KrylovMethod> &info)
{
  return std::array{"CG", "BiCG", "BiCGStab", "TFQMR", "GMRES", "FGMRES"}[info.index];
}

INSTANTIATE_TEST_SUITE_P(All, Krylov,
                         testing::Values(KrylovMethod::cg, KrylovMethod::bicg,
                                         KrylovMethod::bicgstab, KrylovMethod::tfqmr,
                                         KrylovMethod::gmres, KrylovMethod::fgmres),
                         name_of);
} // namespace
} // namespace Landau::Testing
