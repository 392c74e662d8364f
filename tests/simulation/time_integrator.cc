#include <support/cases.h>
#include <support/measures.h>

#include <landau/physics/terms.h>
#include <landau/simulation/time_integrator.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
/// The plasma of the case pair, with all that a step holds fixed or takes at its end: the balance,
/// the formulary's logarithms and a field that varies.
class TimeSchemes : public testing::Test
{
protected:
  TimeSchemes() { op.add_term(make_waveform({{0, 0}, {1e-5, 1}})); }

  static Plasma make_plasma()
  {
    Plasma plasma = read_case("pair").plasma;
    plasma.corrections = true;
    plasma.coulomb_logarithm.reset();
    return plasma;
  }

  Batch run(const TimeIntegrator::AdditionalData &data, const int n_steps, const double end = 1e-5,
            const double field = 2)
  {
    TimeIntegrator integrator(stepper, data);
    Batch batch = initial_batch(op, states);
    for (int i = 0; i < n_steps; ++i)
      integrator.advance(batch, end / n_steps, {field, i * end / n_steps}).require_converged();
    return batch;
  }

  std::vector<BiMaxwellian> states = read_case("pair").states;
  BatchStepper stepper{make_plasma(), {.tolerance = 1e-12}};
  BatchOperator &op = stepper.get_operator();
};

TEST_F(TimeSchemes, HaveTheirOrders)
{
  for (const auto &[scheme, order] : {std::pair(Scheme::backward_euler, 1),
                                      {Scheme::extrapolated_euler, 2},
                                      {Scheme::crank_nicolson, 2}}) {
    const Batch coarse = run({scheme, {}}, 64), middle = run({scheme, {}}, 128),
                fine = run({scheme, {}}, 256);
    EXPECT_NEAR(
        std::log2(mass_norm_error(op, coarse.f, middle.f) / mass_norm_error(op, middle.f, fine.f)),
        order, 0.15);
  }
}

TEST_F(TimeSchemes, TheDefaultDampsWhatCrankNicolsonReflects)
{
  const auto anisotropy = [&](const Scheme scheme) {
    const BiMaxwellian electrons = op.compute_states(run({scheme, {}}, 1, 1e-2, 0))[0];
    return electrons.perpendicular_temperature / electrons.parallel_temperature - 1;
  };
  EXPECT_NEAR(anisotropy(Scheme::extrapolated_euler), 0, 2e-3);
  EXPECT_LT(anisotropy(Scheme::crank_nicolson), -0.2);
}

TEST_F(TimeSchemes, MeetTheAccuracyWithStepsOfEachVertex)
{
  append_scaled(states, std::vector(states), 0.01, 1);
  const Batch exact = run({.accuracy = {}}, 256, 2e-5, 0.02);
  for (const double accuracy : {1e-3, 1e-5}) {
    const Batch batch = initial_batch(op, states);
    const StepReport report =
        TimeIntegrator(stepper, {.accuracy = accuracy}).advance(batch, 2e-5, {0.02});
    report.require_converged();
    EXPECT_LT(mass_norm_error(op, batch.f, exact.f), 2 * accuracy);
    EXPECT_GT(report.vertices[0].n_steps, 4 * report.vertices[1].n_steps);
  }
}

TEST_F(TimeSchemes, LeaveAFailedVertexAsItWas)
{
  const Batch batch = initial_batch(op, narrow_batch(states, 2));
  const std::vector<double> first = to_host(batch.slice(0, 1).f),
                            second = to_host(batch.slice(1, 2).f);
  const StepReport report = TimeIntegrator(stepper).advance(
      batch, 1e-6, {to_device("Landau::test", std::vector{1e300, 1.})});
  EXPECT_EQ(report.n_failed(), 1);
  EXPECT_EQ(to_host(batch.slice(0, 1).f), first);
  EXPECT_NE(to_host(batch.slice(1, 2).f), second);
}
} // namespace
} // namespace Landau::Testing
