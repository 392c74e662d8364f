#include "sample_cases.h"

#include <support/measures.h>

#include <landau/simulation/host_transfer.h>

#include <gmock/gmock.h>

#include <random>

namespace Landau::Testing
{
namespace
{
using Outcome = Collider::Outcome;
using Values = std::vector<double>;

Values operator-(Values a, const Values &b)
{
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

double largest(const Values &values)
{
  return std::abs(std::ranges::max(values, {}, [](const double x) { return std::abs(x); }));
}

TEST(Collider, AdvancesWhatItCanInEitherMemory)
{
  Collider collider(make_q3_case(settings_of({electrons(1e20, 1000), deuterons(1e20, 1000)})));
  const std::size_t n = collider.plasma().n_unknowns();
  // Noisy and hot; without ions; not a number; too cold for its scale.
  const Values scales = {2, 1, 1, 5};
  Values f(4 * n);
  Collider::Vertices vertices = {.count = 4, .f = f.data(), .scale = scales.data()};
  std::vector<BiMaxwellian> states(8, {1e20, 1100, 900});
  states[0] = states[1] = {1e20, 4400, 3600};
  states[3].density = 0;
  collider.initialize(vertices, states);
  std::mt19937 random(1);
  for (std::size_t i = 0; i < n / 2; ++i)
    f[i] += 1e-5 * std::normal_distribution()(random) * 1e20 / std::pow(2.5 * 2.65e7, 3);
  f[2 * n] = INFINITY;

  const Values input = f;
  const std::vector<Moments> before = collider.compute_moments(vertices);
  EXPECT_NEAR(before[1].bi_maxwellian(deuteron_mass).parallel_temperature, 4400, 1e-8);
  EXPECT_THAT(collider.advance(vertices, 1e-5),
              testing::ElementsAre(Outcome::advanced, Outcome::advanced, Outcome::not_converged,
                                   Outcome::unfit_grid));
  EXPECT_TRUE(std::equal(f.begin() + 2 * n, f.end(), input.begin() + 2 * n));
  const std::vector<Moments> after = collider.compute_moments(vertices);
  for (const int a : {0, 2}) {
    EXPECT_NEAR((after[a].energy() + after[a + 1].energy()) /
                    (before[a].energy() + before[a + 1].energy()),
                1, 1e-13);
    EXPECT_LT(after[a].parallel_energy, 0.995 * before[a].parallel_energy);
  }
  EXPECT_EQ(after[3].energy(), 0);

  const auto on_device = to_device("Landau::test", input);
  vertices.f = on_device.data();
  vertices.is_on_device = true;
  EXPECT_EQ(collider.advance(vertices, 1e-5)[0], Outcome::advanced);
  EXPECT_EQ(to_host(on_device), f);
}

class OneSpecies : public testing::Test
{
protected:
  /// Of particles with these @p weights.
  static Moments sum(const std::vector<Velocity> &velocities, const Values &weights)
  {
    Moments m;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Velocity &v = velocities[i];
      m.density += weights[i];
      m.momentum += weights[i] * deuteron_mass * v[2];
      m.parallel_energy += weights[i] * deuteron_mass * v[2] * v[2] / 2;
      m.perpendicular_energy += weights[i] * deuteron_mass * (v[0] * v[0] + v[1] * v[1]) / 2;
    }
    return m;
  }

  void expect_moments(const Moments &found)
  {
    EXPECT_LT(moment_error(found, collider.compute_moments(vertex)[0], deuteron_mass), 1e-12);
  }

  /// Returns the change.
  Values collide()
  {
    const Values before = f;
    EXPECT_EQ(collider.advance(vertex, 5e-3)[0], Outcome::advanced);
    return f - before;
  }

  static Case make_setup()
  {
    Settings settings = settings_of({deuterons(1e20, 1000)});
    settings.check_grids = false;
    return make_q3_case(settings);
  }

  const double scale = 1.5,
               speed = scale * std::sqrt(1000 * Constants::electron_volt / deuteron_mass);
  Collider collider{make_setup()};
  HostTransfer transfer{collider, 0};
  Values f = Values(collider.plasma().n_unknowns());
  Collider::Vertices vertex = {.count = 1, .f = f.data(), .scale = &scale};
};

TEST_F(OneSpecies, GivesTheOperatorsForAnotherStepper)
{
  collider.initialize(vertex, std::vector<BiMaxwellian>{{1e20, 2500, 2000}});
  const Values start = f;
  Values slope(f.size());
  collider.evaluate(slope.data(), vertex);
  collider.apply_inverse_mass({1, slope.data()});

  EXPECT_EQ(collider.advance(vertex, 1e-9)[0], Outcome::advanced);
  Values change = f - start;
  for (double &value : change)
    value /= 1e-9;
  EXPECT_LT(largest(change - slope), 1e-4 * largest(slope));

  f = start;
  collider.apply_mass(vertex);
  collider.apply_inverse_mass(vertex);
  EXPECT_LT(largest(f - start), 1e-12 * largest(start));

  // Without corrections C is quadratic.
  Case setup = make_setup();
  setup.plasma.corrections = false;
  Collider plain(setup);
  Values product(f.size());
  plain.evaluate(slope.data(), vertex);
  plain.apply_jacobian(product.data(), f.data(), vertex);
  EXPECT_LT(largest(product - slope - slope), 1e-10 * largest(product));
}

TEST_F(OneSpecies, GoesToUniformGridsAndBack)
{
  for (const double field : {0., 3.}) {
    const double radius = 5.4 * speed,
                 extent = field > 0 ? deuteron_mass * radius * radius / (2 * field) : radius;
    const UniformGrid grid = {48, 64, radius, extent, field};
    std::vector<Velocity> centres;
    Values values, volumes;
    for (int j = 0; j < 64; ++j)
      for (int i = 0; i < 48; ++i) {
        const double r = radius * std::pow((j + 0.5) / 64, field > 0 ? 0.5 : 1),
                     z = radius * ((i + 0.5) / 24 - 1);
        centres.push_back({{r, 0, z}});
        volumes.push_back(2 * Constants::pi * radius * radius / (24 * 64) *
                          (field > 0 ? radius / 2 : r));
        values.push_back(
            200 * std::exp(-(1.1 * r * r + 0.8 * z * z - 0.2 * z * speed) / (2 * speed * speed)));
      }
    const auto moments = [&] {
      Values weights = values;
      std::ranges::transform(values, volumes, weights.begin(), std::multiplies());
      return sum(centres, weights);
    };

    const Values start = values;
    for (int call = 0; call < 1000; ++call) {
      transfer.from_grid(f, values, grid, scale);
      transfer.add_to_grid(values, Values(f.size()), grid, scale);
    }
    EXPECT_EQ(values, start);
    expect_moments(moments());
    EXPECT_NEAR(largest(f) / largest(values), 1, 0.15);

    const double parallel_energy = moments().parallel_energy;
    transfer.add_to_grid(values, collide(), grid, scale);
    expect_moments(moments());
    EXPECT_LT(moments().parallel_energy, 0.95 * parallel_energy);
    const Values expected = f;
    transfer.from_grid(f, values, grid, scale);
    EXPECT_LT(largest(f - expected), 0.01 * largest(f));
  }
}

TEST_F(OneSpecies, GoesToParticlesAndBack)
{
  std::mt19937 random(2);
  std::normal_distribution normal(0., speed);
  std::vector<Velocity> velocities(100'000);
  for (Velocity &v : velocities)
    v = {{0.9 * normal(random), 0.9 * normal(random), 1.1 * normal(random)}};
  Values weights(velocities.size(), 1e15);
  transfer.from_particles(f, velocities, weights, scale);
  collider.apply_inverse_mass(vertex);
  const Moments before = sum(velocities, weights);
  expect_moments(before);

  const Values start = f;
  transfer.add_to_particles(weights, velocities, start, collide(), scale);
  expect_moments(sum(velocities, weights));
  EXPECT_LT(sum(velocities, weights).parallel_energy, 0.95 * before.parallel_energy);
}
} // namespace
} // namespace Landau::Testing
