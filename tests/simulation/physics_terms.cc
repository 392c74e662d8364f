// The terms that come with Landau, the kinds of collisions, and what is reported of them.

#include <support/cases.h>
#include <support/measures.h>
#include <support/refusal.h>

#include <landau/physics/diagnostics.h>
#include <landau/physics/maxwellian_diffusion.h>
#include <landau/physics/terms.h>
#include <landau/simulation/time_integrator.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
using namespace Constants;

constexpr double density = 1e20, deuteron_mass = 3.3435837724e-27, strength = 15 * coulomb_strength;
constexpr double rest_energy = electron_mass * speed_of_light * speed_of_light / electron_volt;

double thermal_speed(const double temperature, const double mass = electron_mass)
{
  return std::sqrt(temperature * electron_volt / mass);
}

Plasma electrons_on(const double radius, const std::string &mesh = "default_q3")
{
  return {.species = {{"e", electron_mass, -1, 0}},
          .grids = {{read_test_mesh(mesh), radius}},
          .coulomb_logarithm = 15};
}

Plasma with_deuterons(Plasma plasma, const double temperature)
{
  plasma.species.push_back({"D", deuteron_mass, 1, 1});
  plasma.grids.push_back({plasma.grids[0].mesh, 5.5 * thermal_speed(temperature, deuteron_mass)});
  return plasma;
}

Plasma relativistic(Plasma plasma)
{
  plasma.is_relativistic = true;
  return plasma;
}

class Electrons : public testing::Test
{
protected:
  const double speed = thermal_speed(1000);
  BatchStepper stepper{electrons_on(5.5 * speed)};
  BatchOperator &op = stepper.get_operator();
};

TEST(MaxwellianDiffusion, IsChandrasekharsInEachLane)
{
  for (int step = 0; step < 200; ++step) {
    // With the variance 1/2, x is the speed.
    const Pack speed =
        make_simd([&](const int lane) { return 0.05 * (1 + (step + 37 * lane) % 200); });
    const Diffusion found = maxwellian_diffusion(speed * speed, broadcast(0.5));
    const long double x = get_lane(speed, 0), erf = std::erf(x);
    const long double g =
        (erf - 2 * std::numbers::inv_sqrtpi_v<long double> * x * std::exp(-x * x)) / (2 * x * x);
    EXPECT_NEAR(get_lane(found.along, 0) / (2 * g / x), 1, 2e-14) << x;
    EXPECT_NEAR(get_lane(found.across, 0) / ((erf - g) / x), 1, 2e-14) << x;
  }
  const Diffusion at_rest = maxwellian_diffusion(broadcast(4), Pack{});
  EXPECT_EQ(get_lane(at_rest.along, 0), 0);
  EXPECT_EQ(get_lane(at_rest.across, 0), 0.5);
}

TEST_F(Electrons, StayPutAmongBackgroundsOfTheirTemperature)
{
  op.add_term(make_background(op.plasma(), {deuteron_mass, 1, density, 1000}));
  op.add_term(make_background(op.plasma(), {deuteron_mass, 5, density}));
  const Batch start = initial_batch(op, {{density, 1000, 1000}}),
              batch = initial_batch(op, {{density, 1000, 1000}});
  stepper.advance(batch, 1e-3).require_converged();
  EXPECT_LT(mass_norm_error(op, batch.f, start.f), 1e-10);
}

TEST_F(Electrons, NeedFewIterationsAmongStrongBackgrounds)
{
  op.add_term(make_background(op.plasma(), {deuteron_mass, 10, density}));
  op.add_term(make_background(op.plasma(), {electron_mass, -1, 10 * density, 1000}));
  const StepReport report = stepper.advance(initial_batch(op, {{density, 1100, 900}}), 1e-5);
  EXPECT_EQ(report.n_solved_by(Rung::anderson), 1);
  EXPECT_LT(report.vertices[0].n_evaluations, 16);
}

TEST(Terms, RefuseVerticesThatTheyHaveNoDataFor)
{
  const Plasma plasma = electrons_on(5.5 * thermal_speed(1000), "graded_q3_l2");
  const PerVertex two = to_device("Landau::test", std::vector(2, 1.));
  const Bump bump = {1, thermal_speed(1000), thermal_speed(1000)};
  for (const auto &term : {make_background(plasma, {deuteron_mass, 1, two}),
                           make_background(plasma, {deuteron_mass, 1, 1., two}), make_loss(0, two),
                           make_synchrotron(two), make_source(0, {bump, bump}),
                           make_ohms_law(0, two), make_ohms_law(0, 1., two)}) {
    BatchOperator op(plasma);
    op.add_term(term);
    const Batch batch = make_batch(plasma, 3);
    op.validate(batch.slice(0, 2));
    EXPECT_THAT([&] { op.validate(batch.slice(2, 3)); }, is_refused_for("data for 2 vertices"));
  }
}

TEST_F(Electrons, ExchangeWithABackgroundAsWithASpecies)
{
  const BiMaxwellian state = {density, 1000, 1000, 0.02 * speed};
  const Totals rate =
      op.compute_rates(initial_batch(op, {state}),
                       *make_background(op.plasma(), {deuteron_mass, 1, density, 200}))[0];
  const double friction = 4. / 3 * std::sqrt(2 / pi) * strength * density /
                          (2 * electron_mass * electron_mass * std::pow(speed, 3));
  EXPECT_NEAR(rate.momentum[2] / (-friction * density * electron_mass * state.drift), 1, 5e-3);
  EXPECT_NEAR(rate.energy /
                  (-3 * electron_mass / deuteron_mass * friction * density * 800 * electron_volt),
              1, 5e-3);

  BatchOperator both(with_deuterons(op.plasma(), 200));
  const Batch batch = initial_batch(both, {state, {density, 200, 200}});
  const Totals on_electrons = both.compute_rates(batch, 1)[0],
               on_ions = both.compute_rates(batch, 0)[1];
  for (const int k : {3, 4}) {
    EXPECT_NEAR(on_electrons[k] / rate[k], 1, 5e-3);
    EXPECT_NEAR(on_electrons[k] / on_ions[k], -1, 1e-9);
  }
}

TEST_F(Electrons, HaveALedgerThatCloses)
{
  constexpr double interval = 2e-5, rate = 1e24;
  op.add_term(make_source(0, {{rate, speed, speed / 2, {{0, 0, speed}}}}, 0, interval));
  op.add_term(make_outflow(0, 4 * speed));
  op.add_term(make_background(op.plasma(), {deuteron_mass, 1, density, 500}));
  Batch batch = initial_batch(op, {{density, 900, 1100}});
  batch.ledger = make_ledger(op.plasma(), 1);
  const Moments old = op.compute_moments(batch)[0];
  TimeIntegrator integrator(stepper);
  for (const double time : {0., interval})
    integrator.advance(batch, interval, {3, time}).require_converged();

  const Moments now = op.compute_moments(batch)[0];
  const std::vector<double> ledger = to_host(batch.ledger);
  const auto gain = [&](const Account account) {
    return Totals::read(&ledger[ledger_entry(0, account)]);
  };
  const auto total = [&](const int k) {
    return gain(Account::field)[k] + gain(Account::terms)[k] + gain(Account::outflow)[k];
  };
  EXPECT_NEAR((now.density - old.density - total(0)) / density, 0, 1e-13);
  EXPECT_NEAR((now.momentum - total(3)) / (density * electron_mass * speed), 0, 1e-13);
  EXPECT_NEAR((now.energy() - old.energy() - total(4)) / old.energy(), 0, 1e-13);
  EXPECT_NEAR(gain(Account::terms).density / (rate * interval), 1, 1e-12);
  EXPECT_LT(gain(Account::outflow).density, -1e-4 * density);
  EXPECT_GT(gain(Account::field).energy, 0);
}

TEST_F(Electrons, AreLostAtTheRateOfTheirVertex)
{
  const Batch batch = initial_batch(op, {{density, 1000, 1000}, {density, 1000, 1000}}).slice(1, 2);
  const Totals rate =
      op.compute_rates(batch, *make_loss(0, to_device("Landau::test", std::vector{1., 7.})))[0];
  EXPECT_NEAR(rate.density / density, -7, 1e-12);
}

TEST_F(Electrons, CarryTheCurrentThatOhmsLawAsksFor)
{
  op.add_term(make_background(op.plasma(), {deuteron_mass, 4, density / 4}));
  op.add_term(make_ohms_law(0, 1e4, 4 * density));
  op.add_term(make_waveform({{0, 0}, {1e-3, 3}, {1, 3}, {2, 5}}));
  const Batch batch = initial_batch(op, {{density, 1000, 1000}});
  stepper.advance(batch, 1e-1).require_converged();
  const Diagnostics found = op.compute_diagnostics(batch, {.time = 1.5})[0];
  EXPECT_NEAR(found.current / 3e4, 1, 3e-3);
  // Spitzer and Härm's value for Z = 4.
  EXPECT_NEAR(4e4 / found.electric_field / (0.7849 * 6.94027e7 / 4), 1, 5e-3);
}

TEST_F(Electrons, HaveTheEntropyAndHeatFluxOfTheirShape)
{
  const Batch batch = initial_batch(op, {{density, 1000, 1000, 0.3 * speed}});
  const Diagnostics found = op.compute_diagnostics(batch)[0];
  EXPECT_NEAR(found.entropy / density,
              1.5 - std::log(density / std::pow(2 * pi * speed * speed, 1.5)), 1e-3);
  const double unit = density * electron_mass * std::pow(speed, 3);
  EXPECT_NEAR(found.heat_flux / unit, 0, 2e-3);
  EXPECT_NEAR(found.current / (-elementary_charge * density * 0.3 * speed), 1, 1e-12);

  // Adding as many at rest with half the temperature leaves ±u/2 × 5/2 × their pressures.
  std::vector<double> f = to_host(batch.f);
  std::ranges::transform(f, to_host(initial_batch(op, {{density, 500, 500}}).f), f.begin(),
                         std::plus());
  copy_to_device(batch.f.data(), f.data(), f.size());
  EXPECT_NEAR(op.compute_diagnostics(batch)[0].heat_flux / (0.15 * 2.5 * 0.5 * unit), 1, 1e-2);
}

TEST(LinearizedCollisions, ConserveAndDifferInSecondOrder)
{
  Plasma plasma = with_deuterons(electrons_on(5.5 * thermal_speed(1000)), 1000);
  BatchStepper full(plasma);
  plasma.collisions = Collisions::linearized;
  for (const Rung rung : {Rung::anderson, Rung::newton_krylov}) {
    BatchStepper linear(plasma, {.first_rung = rung});
    BatchOperator &op = linear.get_operator();
    const auto difference = [&](const double excess) {
      const std::vector<BiMaxwellian> states = {{density, 1000 + 2 * excess, 1000 - excess},
                                                {density, 1000, 1000}};
      const Batch found = initial_batch(op, states), expected = initial_batch(op, states);
      const std::vector<Moments> before = op.compute_moments(found);
      EXPECT_EQ(linear.advance(found, 5e-6).n_solved_by(rung), 1);
      full.advance(expected, 5e-6).require_converged();
      EXPECT_LT(conservation_error(plasma, before, op.compute_moments(found)), 1e-13);
      return mass_norm_error(op, found.f, expected.f);
    };
    EXPECT_NEAR(difference(40) / difference(20), 4, 0.3);
  }
}

TEST(Relativity, MaxwellJuttnerHasItsEnergyAndStaysPut)
{
  const double theta = 0.1, temperature = theta * rest_energy;
  for (const char *mesh : {"default_q3", "graded3_q2_l2"}) {
    BatchStepper stepper(
        relativistic(with_deuterons(electrons_on(2.3 * speed_of_light, mesh), temperature)));
    BatchOperator &op = stepper.get_operator();
    op.add_term(make_background(op.plasma(), {deuteron_mass, 1, density}));
    const std::vector<BiMaxwellian> states(2, {density, temperature, temperature});
    const Batch start = initial_batch(op, states), batch = initial_batch(op, states);
    stepper.advance(batch, 1e-2).require_converged();
    EXPECT_LT(mass_norm_error(op, batch.f, start.f), 1e-8);
    EXPECT_NEAR(op.compute_moments(batch)[0].energy() / (density * rest_energy * electron_volt),
                std::cyl_bessel_k(3, 1 / theta) / std::cyl_bessel_k(2, 1 / theta) - theta - 1,
                1e-10);
  }
}

TEST(Relativity, TheKernelItselfConservesEnergyAndTendsToLandaus)
{
  for (const char *mesh : {"default_q3", "graded3_q2_l2"}) {
    const auto rates = [&](const double temperature, const bool is_relativistic) {
      Plasma plasma =
          with_deuterons(electrons_on(6.5 * thermal_speed(temperature), mesh), temperature / 2);
      plasma.is_relativistic = is_relativistic;
      BatchOperator op(plasma);
      const Batch batch = initial_batch(
          op, {{density, temperature, 0.8 * temperature, 0.2 * thermal_speed(temperature)},
               {density, temperature / 2, temperature / 2}});
      const std::vector<Totals> from_electrons = op.compute_rates(batch, 0);
      const Totals from_ions = op.compute_rates(batch, 1)[0];
      for (const int k : {3, 4})
        EXPECT_NEAR((from_electrons[0][k] + from_electrons[1][k]) / from_ions[k], -1, 1e-10);
      return from_ions.momentum[2];
    };
    rates(0.1 * rest_energy, true);
    EXPECT_NEAR(rates(1, true) / rates(1, false), 1, 1e-4);
  }
}

TEST(Relativity, SynchrotronLossesAreLarmors)
{
  const double theta = 0.1, temperature = theta * rest_energy;
  BatchOperator op(relativistic(electrons_on(2.3 * speed_of_light)));
  const Totals rate = op.compute_rates(initial_batch(op, {{density, temperature, temperature}}),
                                       *make_synchrotron(2))[0];
  // The mean of p_⊥² is 2 Θ K₃/K₂, and the time at 1 T is 5.1587 s.
  const double power = rest_energy * electron_volt * 2 * theta * std::cyl_bessel_k(3, 1 / theta) /
                       std::cyl_bessel_k(2, 1 / theta) * 4 / 5.1587;
  EXPECT_NEAR(rate.energy / (-density * power), 1, 1e-3);
}

TEST(Relativity, TheAvalancheSourceHasItsIntegral)
{
  // All are runaways in this field. The grid ends at p_z = γ − 1 = 4.
  constexpr double least = 0.05, field = 1e5;
  const std::shared_ptr<Term> shared_by_all = make_avalanche(0, least * rest_energy);
  for (const char *mesh : {"default_q3", "graded3_q3_l2"})
    for (const double sign : {-1, 1}) {
      Plasma plasma = relativistic(electrons_on(4 * speed_of_light, mesh));
      plasma.collisions = Collisions::test_particle;
      BatchOperator op(plasma);
      const Batch batch = initial_batch(op, {{density, 0.2 * rest_energy, 0.2 * rest_energy}});
      const double runaways = op.compute_diagnostics(batch, {sign * field})[0].runaway_density;
      EXPECT_NEAR(runaways / density, 1, 1e-2);
      const Totals rate = op.compute_rates(batch, *shared_by_all, {sign * field})[0];

      // Σ dk/k² and Σ k dk/k², of which the first comes out of the bulk.
      const double unit =
          runaways / (2 * 15 * electron_mass * speed_of_light / (elementary_charge * 0.076486));
      const double count = unit * (1 / least - 1 / 4.), energy = unit * std::log(4 / least);
      const double bulk = op.compute_moments(batch)[0].energy() / density;
      EXPECT_NEAR(rate.density / count, 0, 1e-12);
      EXPECT_NEAR(rate.momentum[2] / (-sign * energy * electron_mass * speed_of_light), 1, 1e-3);
      EXPECT_NEAR((energy * rest_energy * electron_volt - rate.energy) / (bulk * count), 1, 1e-3);
    }
}
} // namespace
} // namespace Landau::Testing
