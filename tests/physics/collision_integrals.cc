// One suite for all implementations of CollisionIntegral.

#include <support/cases.h>
#include <support/random.h>
#include <support/slow_basis.h>
#include <support/slow_kernel.h>

#include <landau/physics/collision_table.h>
#include <landau/physics/direct_sum.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
using Part = IntegralSum::Part;
using Pair = GridPair<CoulombKernel>;

TEST(CoulombKernel, EqualsQuadratureFromTheAxisToNearlyCoincidentRings)
{
  const std::vector<double> u = random_values(3000, 1);
  for (std::size_t i = 0; i < u.size(); i += 3) {
    const double r_source = i % 2 == 0 ? std::pow(1e5, u[i]) : 1 + std::pow(1e-3, 1 + u[i]);
    const double dz = u[i + 1] * std::pow(1e-3, u[i + 2]);
    const PairTensors slow = slow_pair_tensors(1, r_source, dz);
    const PairTensors fast =
        make_pair_tensors(CoulombKernel::average(1, r_source, dz), 1, r_source, dz);
    for (const auto entry : {&PairTensors::rr, &PairTensors::rz, &PairTensors::zz,
                             &PairTensors::drag_rr, &PairTensors::drag_zr})
      EXPECT_NEAR(fast.*entry, slow.*entry, 1e-14 * (slow.rr + slow.zz)) << r_source << ' ' << dz;
  }
}

std::vector<double> sum_over_pairs(const Part part, const Pair &pair, const std::vector<double> &f)
{
  const std::vector<SlowPoint> sources = slow_points(pair.source.mesh);
  const int n = IntegralSum::n_components(part);
  std::vector<double> sums(n * pair.target.n_points());
  for (int q = 0; q < pair.source.n_points(); ++q) {
    const SlowPoint::Shape s = sources[q].interpolate(f);
    const double weight = 2 * Constants::pi * sources[q].x[0] * sources[q].weight;
    const double d_r = s.gradient[0] / pair.interaction.ratio;
    const double d_z = s.gradient[1] / pair.interaction.ratio;
    for (int p = 0; p < pair.target.n_points(); ++p) {
      const PairTensors u = pair(p, q);
      const Triple term = part == Part::diffusion
                              ? Triple{u.rr * s.value, u.rz * s.value, u.zz * s.value}
                              : Triple{u.drag_rr * d_r + u.rz * d_z, u.drag_zr * d_r + u.zz * d_z};
      for (int c = 0; c < n; ++c)
        sums[n * p + c] += weight * term[c];
    }
  }
  return sums;
}

class Integral : public testing::TestWithParam<std::string>
{
protected:
  static std::unique_ptr<CollisionIntegral> make(const Pair &pair)
  {
    if (GetParam() == "DirectSum")
      return std::make_unique<DirectSum<CoulombKernel>>(pair);
    return std::make_unique<CollisionTable>(pair, GetParam() == "MirroredTable");
  }

  void check(const Pair &pair)
  {
    const auto integral = make(pair);
    const RandomRows src(pair.source.mesh.n_dofs, columns, 1);
    for (const Part part : {Part::diffusion, Part::drag}) {
      const RandomRows dst(IntegralSum::n_components(part) * pair.target.n_points(), columns, 2);
      // More terms than one product takes.
      const int n_terms = Gemm::max_blocks + 1;
      sum.start(part, dst.rows, pair.target.n_points(), n_terms * src.n_rows, columns);
      for (int k = 0; k < n_terms; ++k)
        integral->add_to(sum, src.rows);
      sum.finish();
      assign(dst.rows, dst.n_rows, columns, dst.rows, 1. / n_terms);
      EXPECT_LT(relative_error(dst.column(2), sum_over_pairs(part, pair, src.column(2))), 2e-12)
          << pair.interaction.ratio;
    }
  }

  Columns columns = Columns::for_vertices(3);
  IntegralSum sum;
  GridQuadrature coarse{read_test_mesh("graded_q2_l3")}, fine{read_test_mesh("graded_q3_l2")};
};

TEST_P(Integral, EqualsTheSumOverPairsAtAnyRatioOfScales)
{
  for (const double ratio : {1. / 600, 0.1, 1.3, 60.})
    check({{}, fine, coarse, ratio, NearField::skip});
}

TEST_P(Integral, EqualsTheSumOverPairsWithEachTreatmentOfTheSingularity)
{
  for (const NearField near_field : {NearField::skip, NearField::self_term, NearField::smoothing})
    check({{}, coarse, coarse, 1, near_field});
}

TEST_P(Integral, EqualsTheSumOverPairsWithoutMirrorSymmetry)
{
  check({{}, GridQuadrature(read_test_mesh("offcentre_q3")), coarse, 0.9, NearField::skip});
}

// The trace of U is 2/|u|, and a cylinder has a closed form for its potential on the axis.
TEST_P(Integral, OfAConstantIsExactWithTheSelfTerm)
{
  const RandomRows dst(3 * fine.n_points(), columns, 1);
  const auto ones =
      to_device("Landau::test", std::vector<double>(fine.mesh.n_dofs * columns.stride, 1));
  const auto integral = make({{}, fine, fine, 1, NearField::self_term});
  sum.start(Part::diffusion, dst.rows, fine.n_points(), fine.mesh.n_dofs, columns);
  integral->add_to(sum, {ones.data(), columns.stride});
  sum.finish();
  const std::vector<double> d = dst.column(0);
  const auto half = [](const double h) { return h * std::hypot(1, h) + std::asinh(h) - h * h; };
  const auto nearest = std::ranges::min_element(fine.points, {}, &GridPoint::r);
  const auto p = nearest - fine.points.begin();
  const double potential = Constants::pi * (half(1 - nearest->z) + half(1 + nearest->z));
  // Near the axis the third diagonal entry equals D_rr, up to terms in r².
  EXPECT_NEAR((2 * d[3 * p] + d[3 * p + 2]) / (2 * potential), 1, nearest->r * nearest->r);
}

INSTANTIATE_TEST_SUITE_P(All, Integral, testing::Values("Table", "MirroredTable", "DirectSum"),
                         [](const auto &info) { return info.param; });
} // namespace
} // namespace Landau::Testing
