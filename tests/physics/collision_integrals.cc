// One suite for all implementations of CollisionIntegral.

#include <support/cases.h>
#include <support/measures.h>
#include <support/random.h>
#include <support/slow_kernel.h>
#include <support/uniform_mesh.h>

#include <landau/physics/collision_table.h>
#include <landau/physics/tree_sum.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
using Integrals = PerPart<std::vector<double>>;

TEST(CoulombKernel, EqualsQuadratureFromTheAxisToNearlyCoincidentRings)
{
  const std::vector<double> u = random_values(3000, 1);
  for (std::size_t i = 0; i < u.size(); i += 3) {
    const double r_source = i % 2 == 0 ? std::pow(1e5, u[i]) : 1 + std::pow(1e-3, 1 + u[i]);
    const double dz = u[i + 1] * std::pow(1e-3, u[i + 2]);
    const RingTensors slow = slow_ring_tensors(1, r_source, dz);
    const RingTensors fast =
        make_ring_tensors(CoulombKernel::average(1, r_source, dz), 1, r_source, dz);
    for (const auto entry : {&RingTensors::rr, &RingTensors::rz, &RingTensors::zz,
                             &RingTensors::drag_rr, &RingTensors::drag_zr})
      EXPECT_NEAR(fast.*entry, slow.*entry, 1e-14 * (slow.rr + slow.zz)) << r_source << ' ' << dz;
  }
}

Integrals sum_over_pairs(const GridPair &pair, const std::vector<double> &f)
{
  const std::vector<SlowPoint> sources = slow_points(pair.source.mesh);
  const int dim = pair.source.mesh.dim, n = n_symmetric(dim), n_targets = pair.target.n_points();
  Integrals sums = {std::vector<double>(n * n_targets), std::vector<double>(dim * n_targets)};
  for (int q = 0; q < pair.source.n_points(); ++q) {
    const SlowPoint::Shape s = sources[q].interpolate(f);
    const double weight = volume_factor(dim, sources[q].x[0]) * sources[q].weight;
    for (int p = 0; p < n_targets; ++p) {
      const PairTensors<double> u = pair(p, q);
      for (int c = 0; c < n; ++c)
        sums[diffusion_part][n * p + c] += weight * u.diffusion[c] * s.value;
      for (int c = 0; c < dim * dim; ++c)
        sums[drag_part][dim * p + c / dim] += weight * u.drag[c] * s.gradient[c % dim] / pair.ratio;
    }
  }
  return sums;
}

/// The mean of the @p terms, for @p f in the last of @p n_vertices vertices.
Integrals integrate(const std::vector<const CollisionIntegral *> &terms, const GridPair &pair,
                    const std::vector<double> &f, const int n_vertices = 1)
{
  const int n_terms = static_cast<int>(terms.size());
  const Columns columns = Columns::for_vertices(n_vertices);
  const RandomRows src(pair.source.mesh.n_dofs, columns, 1);
  std::vector<double> values = to_host(src.storage);
  for (int i = 0; i < src.n_rows; ++i)
    values[i * columns.stride + n_vertices - 1] = f[i] / n_terms;
  copy_to_device(src.rows.data, values.data(), values.size());

  std::vector<RandomRows> dst;
  PerPart<IntegralSum> sums;
  for (const int part : {diffusion_part, drag_part}) {
    dst.emplace_back(n_components(pair.target.mesh.dim, part) * pair.target.n_points(), columns, 2);
    sums[part].start(dst[part].rows, dst[part].n_rows, n_terms * src.n_rows, columns, {});
  }
  for (const CollisionIntegral *term : terms)
    term->add_to(sums, {src.rows, src.rows});
  for (IntegralSum &sum : sums)
    sum.finish();
  return {dst[0].column(n_vertices - 1), dst[1].column(n_vertices - 1)};
}

class Integral : public testing::TestWithParam<std::string>
{
protected:
  static std::unique_ptr<CollisionIntegral> make(const GridPair &pair)
  {
    if (GetParam() == "DirectSum")
      return std::make_unique<TreeSum>(pair, nullptr);
    return std::make_unique<CollisionTable>(pair, GetParam() == "MirroredTable");
  }

  static void check(const GridPair &pair)
  {
    const auto integral = make(pair);
    const CollisionTable plain(pair, false);
    const std::vector<double> f = random_values(pair.source.mesh.n_dofs, 3);
    const Integrals expected = sum_over_pairs(pair, f);
    for (const int n_vertices : {4, 5}) {
      // A term with other mirrors ends a product.
      const Integrals found =
          integrate({integral.get(), integral.get(), &plain, integral.get()}, pair, f, n_vertices);
      for (const int part : {diffusion_part, drag_part})
        EXPECT_LT(relative_error(found[part], expected[part]), 2e-12) << pair.ratio;
    }
  }

  static std::vector<double> diffusion_of_one(const GridQuadrature &grid)
  {
    const GridPair pair(grid, grid, 1, NearField::self_term);
    return integrate({make(pair).get()}, pair,
                     std::vector<double>(grid.mesh.n_dofs, 1))[diffusion_part];
  }

  GridQuadrature coarse{read_test_mesh("graded_q2_l3")}, fine{read_test_mesh("graded_q3_l2")};
  GridQuadrature cube{uniform_mesh(3, 2, 1)}, skewed_cube{read_test_mesh("cube_q2")};
};

TEST_P(Integral, EqualsTheSumOverPairsAtAnyRatioOfScales)
{
  for (const double ratio : {1. / 600, 0.1, 1.3, 60.}) {
    check({fine, coarse, ratio, NearField::skip});
    check({cube, cube, ratio, NearField::skip});
  }
}

TEST_P(Integral, EqualsTheSumOverPairsWithEachTreatmentOfTheSingularity)
{
  for (const NearField near_field : {NearField::skip, NearField::self_term, NearField::smoothing})
    for (const GridQuadrature *grid : {&coarse, &cube})
      check({*grid, *grid, 1, near_field});
}

TEST_P(Integral, EqualsTheSumOverPairsWithoutMirrorSymmetry)
{
  check({GridQuadrature(read_test_mesh("offcentre_q3")), coarse, 0.9, NearField::skip});
  check({cube, skewed_cube, 0.9, NearField::skip});
}

TEST_P(Integral, EqualsTheSumOverPairsForAPowerLaw)
{
  check({cube, cube, 0.7, NearField::skip, -1.5});
}

// The trace of U is 2/|u|, and a cylinder has a closed form for its potential on the axis.
TEST_P(Integral, OfAConstantIsExactWithTheSelfTerm)
{
  const std::vector<double> d = diffusion_of_one(fine);
  const auto half = [](const double h) { return h * std::hypot(1, h) + std::asinh(h) - h * h; };
  const auto nearest =
      std::ranges::min_element(fine.points, {}, [](const GridPoint &point) { return point.v[0]; });
  const auto p = nearest - fine.points.begin();
  const double r = nearest->v[0], z = nearest->v[2],
               potential = Constants::pi * (half(1 - z) + half(1 + z));
  // Near the axis the third diagonal entry equals D_rr, up to terms in r².
  EXPECT_NEAR((2 * d[3 * p] + d[3 * p + 2]) / (2 * potential), 1, r * r);
}

// So has a box at its corner, and eight boxes make the cube.
TEST_P(Integral, OfAConstantIsExactWithTheSelfTermIn3V)
{
  const std::vector<double> d = diffusion_of_one(skewed_cube);
  for (int p = 0; p < skewed_cube.n_points(); ++p) {
    const Velocity &v = skewed_cube.points[p].v;
    double potential = 0;
    for (int k = 0; k < 24; ++k) {
      const auto edge = [&](const int i) { return 1 + (k >> i % 3 & 1 ? 1 : -1) * v[i % 3]; };
      const double a = edge(k / 8), b = edge(k / 8 + 1), c = edge(k / 8 + 2);
      potential += a * b * std::asinh(c / std::hypot(a, b)) -
                   c * c / 2 * std::atan(a * b / (c * std::hypot(a, b, c)));
    }
    EXPECT_NEAR((d[6 * p] + d[6 * p + 3] + d[6 * p + 5]) / (2 * potential), 1, 1e-3);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Integral, testing::Values("Table", "MirroredTable", "DirectSum"),
                         [](const auto &info) { return info.param; });

/// A drifting Maxwellian with 10% of noise.
std::vector<double> noisy_bump(const MeshTables &mesh, const double width)
{
  const std::vector<double> x = mesh.node_coordinates();
  const Velocity centre = {{mesh.dim == 3 ? 0.1 : 0, 0, -0.15}};
  std::vector<double> f = random_values(mesh.n_dofs, 4);
  for (int i = 0; i < mesh.n_dofs; ++i)
    f[i] = (1 + f[i] / 10) *
           std::exp(-(to_velocity(mesh.dim, &x[mesh.dim * i]) - centre).norm_square() /
                    (2 * width * width));
  return f;
}

void expect_fast_sum(const GridQuadrature &target, const GridQuadrature &source, const double ratio,
                     const NearField near_field, const double width = 0.18)
{
  const GridPair pair(target, source, ratio, near_field);
  const TreeSum direct(pair, nullptr);
  const std::vector<double> f = noisy_bump(source.mesh, width);
  const Integrals expected = integrate({&direct}, pair, f);
  for (const double tolerance : {1e-3, 1e-6}) {
    const BoxSkeleton skeleton(Interaction(target.mesh.dim, -3), tolerance);
    const TreeSum fast(GridPair(target, source, ratio, near_field, -3, tolerance), &skeleton);
    EXPECT_LT(fast.points.n_pairs(), direct.points.n_pairs());
    const Integrals found = integrate({&fast}, pair, f);
    for (const int part : {diffusion_part, drag_part}) {
      double error = 0, largest = 0;
      for (std::size_t i = 0; i < found[part].size(); ++i) {
        keep_largest(error, found[part][i] - expected[part][i]);
        keep_largest(largest, expected[part][i]);
      }
      EXPECT_LT(error / largest, tolerance) << "ratio " << ratio << ", part " << part;
    }
  }
}

TEST(FastSum, MeetsItsToleranceIn2V)
{
  const GridQuadrature grid(uniform_mesh(2, 3, 8)), graded(read_test_mesh("graded_q6_l3"));
  for (const double width : {0.18, 0.03})
    expect_fast_sum(grid, grid, 1, NearField::self_term, width);
  for (const double ratio : {1. / 60, 1.3, 60.})
    expect_fast_sum(grid, graded, ratio, NearField::smoothing);
}

TEST(NodeTables, EqualTheSumOverPairsNearAndFar)
{
  // Two vertices with two nodes each. The kinds of pairs leave some nodes out.
  constexpr int n = 150;
  const std::vector<double> x = random_values(6 * n, 1),
                            inputs = random_values(4 * n * SiteArrays::n_inputs, 2);
  const auto sites = [&](const int first, const double shift) {
    std::vector<GridPoint> points;
    for (int i = 0; i < n; ++i)
      points.push_back({to_velocity(3, &x[6 * i + first]) + Velocity{{shift, 0, 0}}, 0, 0});
    return points;
  };
  const std::vector<GridPoint> targets = sites(0, 0),
                               sources[] = {sites(3, 0), sites(3, 4), sites(3, 20)};
  const LikePairs near = {targets, sources[0], {{0, n, 1}, {n, 0, 0.5}}},
                  middle = {targets, sources[1], {{n, n, 2}}},
                  far = {targets, sources[2], {{0, n, 3}}};
  const auto in = to_device("Landau::test", inputs);
  const Interaction interaction(3, -3);
  using Kinds = std::vector<LikePairs>;
  // These share enough nodes to be stacked, though the first has no pair for one target.
  const Kinds stacked = {far,
                         {targets, sources[0], {{0, n, 1}, {n, n, 0.5}}},
                         {targets, sources[1], {{0, n, 4}, {n, n, 2}}}};
  ASSERT_EQ(NodeTables::tabulate(interaction, stacked, 1e-6).size(), 1U);
  for (const Kinds &kinds :
       {Kinds{near}, Kinds{far}, Kinds{middle, far}, Kinds{near, far, middle}, stacked}) {
    const DeviceView<double *> out("Landau::test", 4 * n * SiteArrays::n_outputs);
    Gemm gemm;
    Workspace<double> work("Landau::test");
    for (const NodeTables &tables : NodeTables::tabulate(interaction, kinds, 1e-6))
      tables.add_sums({2, 2 * n, 2 * n, nullptr, nullptr, in.data(), out.data()}, gemm, work);

    std::vector<double> expected(out.size());
    const SiteArrays host = {2, 2 * n, 2 * n, nullptr, nullptr, inputs.data(), expected.data()};
    for (const LikePairs &kind : kinds)
      for (const NodePair &pair : kind.pairs)
        for (int p = 0; p < 2 * n; ++p)
          for (int q = 0; q < n; ++q) {
            const PairTensors<double> u = interaction(targets[p % n], kind.sources[q]);
            const double *a = host.input(p / n, pair.source + q);
            double *sums = host.output(p / n, pair.target + p % n);
            for (int c = 0; c < 6; ++c)
              sums[c] += pair.factor * u.diffusion[c] * a[0];
            for (int c = 0; c < 9; ++c)
              sums[SiteArrays::first_drag + c / 3] += pair.factor * u.drag[c] * a[1 + c % 3];
          }
    EXPECT_LT(relative_error(to_host(out), expected), 3e-6) << kinds.size();
  }
}

TEST(FastSum, MeetsItsToleranceIn3V)
{
  const GridQuadrature grid(uniform_mesh(3, 3, 4)), graded(read_test_mesh("graded3_q3_l2"));
  expect_fast_sum(grid, grid, 1, NearField::self_term, 0.07);
  expect_fast_sum(graded, graded, 1, NearField::self_term);
  for (const double ratio : {1. / 60, 0.4, 60.})
    expect_fast_sum(grid, graded, ratio, NearField::smoothing);
}
} // namespace
} // namespace Landau::Testing
