#include "sample_cases.h"

#include <landau/simulation/step_control.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
std::vector<double> list_steps(const TimeSettings &settings, Clock clock = {},
                               const std::vector<double> &times = {})
{
  const StepControl control({.time = settings, .output = {.times = times}}, 1);
  std::vector<double> sizes;
  while (clock.time < settings.end) {
    const StepControl::Step step = control.next(clock);
    sizes.push_back(step.size);
    clock.time = step.end;
  }
  EXPECT_EQ(clock.time, settings.end);
  return sizes;
}

TEST(StepControl, TakesAGivenStepAsGiven)
{
  for (const double step : {5e-6, 0.1, 1e-20, 0.7, 3e-7})
    for (const int n : {1, 3, 10, 100000})
      for (const double round_off : {-4e-16, 0., 4e-16})
        ASSERT_EQ(list_steps({n * step * (1 + round_off), step}), std::vector(n, step));
}

TEST(StepControl, LandsOnTheEndAndReturnsToMultiplesOfTheStep)
{
  EXPECT_THAT(list_steps({2.5, 1}), testing::ElementsAre(1, 1, 0.5));
  EXPECT_THAT(list_steps({0.25, 1}), testing::ElementsAre(0.25));
  EXPECT_THAT(list_steps({4, 1}, {3, 2.5}), testing::ElementsAre(0.5, 1));
  EXPECT_THAT(list_steps({3, 1}, {}, {0.25, 2, 3, 7}), testing::ElementsAre(0.25, 0.75, 1, 1));
}

TEST(StepControl, OwnBackwardEulerStepsFollowEveryDecayToOnePercent)
{
  const std::vector<double> steps = list_steps({.end = 1e6, .scheme = Scheme::backward_euler});
  EXPECT_LT(steps.size(), 350);
  for (const double tau : {1., 3., 100., 1e5}) {
    double time = 0, value = 1;
    for (const double step : steps) {
      time += step;
      value /= 1 + step / tau;
      ASSERT_NEAR(value, std::exp(-time / tau), 0.007);
    }
  }
}

TEST(StepControl, OwnStepsShrinkWhenTheStateChangesFast)
{
  const StepControl control({.time = {1e6}}, 1);
  EXPECT_GT(control.next({1, 1000, 0}).size, 40);
  EXPECT_LE(control.next({1, 1000, 0.01}).size, 4);
}

TEST(StepControl, ShortestTimeIsThatOfTheDensestElectrons)
{
  const std::vector<double> density = {1e19, 1e20};
  Settings settings = settings_of({electrons(density, 1000), deuterons(density, 1000)}, 2);
  settings.coulomb_logarithm = 15;
  // Braginskii's τ_e is for ions alone; electrons add 1/√2 of that rate.
  const double tau_e = 3.44e5 * std::pow(1000, 1.5) / (1e14 * 15);
  EXPECT_NEAR(shortest_time_scale(settings, {0, 2}) * (1 + std::sqrt(0.5)) / tau_e, 1, 0.005);
}
} // namespace
} // namespace Landau::Testing
