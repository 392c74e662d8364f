// Terms that a user adds.

#include <support/cases.h>
#include <support/measures.h>

#include <landau/physics/pointwise_term.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
struct Field
{
  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    // 2 V/m for each vertex number, at the end of a step from 1 s to 1 s + 5 µs.
    const double field = 2 * p.vertex * (p.time - 1) / 5e-6;
    return {.drag_z = p.charge * Constants::elementary_charge / p.mass * field};
  }
};

/// Electrons are lost, born at 500 eV, and heated by isotropic diffusion.
struct Exchange
{
  static constexpr double loss_rate = 3e4, birth_rate = 5e24, diffusion = 1e18;
  static constexpr double birth_energy = 500 * Constants::electron_volt;

  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    if (p.species != 0)
      return {};
    const double variance = birth_energy / p.mass;
    const double square = p.v_parallel * p.v_parallel + p.v_perpendicular * p.v_perpendicular;
    return {.diffusion_rr = diffusion,
            .diffusion_zz = diffusion,
            .loss_rate = loss_rate,
            .source = birth_rate * std::exp(-square / (2 * variance)) /
                      std::pow(2 * Constants::pi * variance, 1.5)};
  }
};

/// Drag along y and diffusion along x + z, in cylindrical components.
struct Stirring
{
  static constexpr double drag = 1e8, diffusion = 2e13;

  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    const double c = p.v_x / p.v_perpendicular, s = p.v_y / p.v_perpendicular;
    return {.diffusion_rr = diffusion * c * c,
            .diffusion_rz = diffusion * c,
            .diffusion_zz = diffusion,
            .drag_r = drag * s,
            .diffusion_r_phi = -diffusion * c * s,
            .diffusion_phi_phi = diffusion * s * s,
            .diffusion_phi_z = -diffusion * s,
            .drag_phi = drag * c};
  }
};

TEST(PointwiseTerm, HasAzimuthalPartsIn3V)
{
  const double mass = Constants::proton_mass, step = 1e-4, density = 1e18;
  BatchStepper stepper({{{"H", mass, 1, 0}}, {{read_test_mesh("graded3_q2_l2"), 1.8e6}}});
  BatchOperator &op = stepper.get_operator();
  op.add_term(std::make_shared<PointwiseTerm<Stirring>>(Stirring()));
  const Batch batch = initial_batch(op, {{density, 1000, 1000}});
  const Moments old = op.compute_moments(batch)[0];
  stepper.advance(batch, step).require_converged();
  const Moments now = op.compute_moments(batch)[0];

  // The values of f at the boundary set the tolerances.
  const double kick = step * Stirring::drag, heat = mass * density * step * Stirring::diffusion;
  EXPECT_LT((now.momentum_vector() * (1 / (mass * density * kick)) - Velocity{{0, 1, 0}}).norm(),
            1e-3);
  EXPECT_NEAR((now.parallel_energy - old.parallel_energy) / heat, 1, 1e-2);
  EXPECT_NEAR((now.energy() - old.energy()) / (2 * heat + mass * density * kick * kick), 1, 1e-2);
}

TEST(PointwiseTerm, ReproducesTheFieldWithItsVertexAndTime)
{
  const ReferenceCase setup = read_case("pair");
  const std::vector<BiMaxwellian> states = narrow_batch(setup.states, 3);
  for (const Rung rung : {Rung::anderson, Rung::newton_krylov}) {
    BatchStepper plain(setup.plasma), extended(setup.plasma, {.first_rung = rung});
    extended.get_operator().add_term(std::make_shared<PointwiseTerm<Field>>(Field()));
    const Batch expected = initial_batch(plain.get_operator(), states).slice(1, 3);
    const Batch found = initial_batch(plain.get_operator(), states).slice(1, 3);
    plain.advance(expected, 5e-6, {to_device("Landau::test", std::vector{2., 4.})})
        .require_converged();
    EXPECT_EQ(extended.advance(found, 5e-6, {.time = 1}).n_solved_by(rung), 2);
    EXPECT_LT(mass_norm_error(plain.get_operator(), found.f, expected.f), 1e-9);
  }
}

/// The first species is lost at the rate α n, with its density n at the end of the step.
struct Recombination : Term
{
  static constexpr double alpha = 2e-15;

  void add_coefficients(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                        const ConstVector f) override
  {
    const Vector moments =
        storage.rows(Monomials::count * discretization.data.n_species, tile.columns);
    discretization.compute_moments(moments, f, tile.columns);
    const Vector rows = sum.pointwise();
    const Pointwise place(discretization.data.dim);
    const int n_columns = tile.columns.count;
    for_each_index(
        "Landau::test", discretization.species[0].n_points * n_columns,
        KOKKOS_LAMBDA(const int index) {
          const int point = index / n_columns, vertex = index % n_columns;
          rows(place.n_rows * point + place.loss, vertex) +=
              alpha * moments(Monomials::one, vertex);
        });
  }

  /// The rate is linear in f.
  void add_linearization(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                         ConstVector /*f*/, const ConstVector direction) override
  {
    add_coefficients(sum, discretization, tile, direction);
  }

  Workspace<double> storage{"Landau::test"};
};

TEST(Term, MayDependOnTheUnknown)
{
  const ReferenceCase setup = read_case("pair");
  for (const Rung rung : {Rung::anderson, Rung::newton_krylov}) {
    BatchStepper stepper(setup.plasma, {.first_rung = rung});
    BatchOperator &op = stepper.get_operator();
    op.add_term(std::make_shared<Recombination>());
    const Batch batch = initial_batch(op, setup.states);
    const double before = op.compute_moments(batch)[0].density;
    EXPECT_EQ(stepper.advance(batch, setup.step).n_solved_by(rung), 1);
    const double after = op.compute_moments(batch)[0].density;
    EXPECT_LT(after, 0.9 * before);
    EXPECT_NEAR(after * (1 + setup.step * Recombination::alpha * after) / before, 1, 1e-9);
  }
}

TEST(PointwiseTerm, EntersTheBalances)
{
  ReferenceCase setup = read_case("pair");
  setup.plasma.grids[0] = {read_test_mesh("default_q3"), 8e7};
  BatchStepper stepper(setup.plasma);
  BatchOperator &op = stepper.get_operator();
  op.add_term(std::make_shared<PointwiseTerm<Exchange>>(Exchange()));
  const Batch batch = initial_batch(op, setup.states);
  const std::vector<Moments> old = op.compute_moments(batch);
  stepper.advance(batch, setup.step).require_converged();
  const std::vector<Moments> now = op.compute_moments(batch);

  const double born = setup.step * Exchange::birth_rate, lost = setup.step * Exchange::loss_rate;
  const double heat =
      setup.step * 3 * Constants::electron_mass * Exchange::diffusion * now[0].density;
  // The quadrature of the source sets the tolerance.
  EXPECT_NEAR((now[0].density * (1 + lost) - old[0].density) / born, 1, 1e-4);
  EXPECT_NEAR((now[0].energy() * (1 + lost) + now[1].energy() - old[0].energy() - old[1].energy()) /
                  (1.5 * Exchange::birth_energy * born + heat),
              1, 1e-3);
  EXPECT_NEAR(now[1].density / old[1].density, 1, 1e-13);
}
} // namespace
} // namespace Landau::Testing
