// Initial slopes on the grids that a run gets by default, against the NRL Plasma Formulary.

#include "sample_cases.h"

#include <landau/physics/coulomb_logarithm.h>
#include <landau/simulation/grid_ladder.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
using Constants::electron_volt;
using Constants::pi;

constexpr double allowed_error = 0.002;

/// dT_∥/dt and dT_⊥/dt in eV/s.
struct Slope
{
  double parallel = 0, perpendicular = 0;

  double mean() const { return (parallel + 2 * perpendicular) / 3; }
};

/// Tests the operator with v_z² and v_⊥². The result is as [vertex][species].
std::vector<Slope> measure_slopes(const Settings &settings)
{
  const Case setup = make_q3_case(settings);
  const Plasma &plasma = setup.plasma;
  BatchOperator batch_operator(plasma);
  const Batch batch = make_batch(plasma, settings.n_vertices);
  const std::vector<BiMaxwellian> states = settings.initial_states({0, settings.n_vertices});
  const std::vector<Footprint> prints =
      GridLadder(batch_operator, find_movable_grids(setup)).place(batch, states);
  batch_operator.initialize(batch, states);
  const auto result = allocate<double **>("Landau::test", settings.n_vertices, plasma.n_unknowns());
  batch_operator.evaluate(result, batch);

  const std::vector<double> collisions = to_host(result);
  std::vector<Slope> slopes(states.size());
  auto term = collisions.begin();
  for (std::size_t k = 0; k < states.size(); ++k) {
    const int a = static_cast<int>(k % plasma.species.size());
    const std::vector<double> x = plasma.mesh_of(a).node_coordinates();
    const double factor = plasma.species[a].mass * prints[k].grid_radius * prints[k].grid_radius /
                          (states[k].density * electron_volt);
    for (std::size_t i = 0; i < x.size(); i += 2, ++term) {
      slopes[k].parallel += factor * x[i + 1] * x[i + 1] * *term;
      slopes[k].perpendicular += factor * x[i] * x[i] / 2 * *term;
    }
  }
  return slopes;
}

double strength(const SpeciesSettings &a, const SpeciesSettings &b, const int vertex)
{
  const auto population = [&](const SpeciesSettings &s) {
    return Population{s.mass, s.charge, s.density(vertex), s.initial_state(vertex).temperature()};
  };
  return std::pow(a.charge * b.charge, 2) * Constants::coulomb_strength *
         nrl_coulomb_logarithm(population(a), population(b));
}

/// dT_⊥/dt of one species alone.
double isotropization(const SpeciesSettings &s, const int vertex)
{
  const double parallel = s.parallel_temperature(vertex);
  const double a = s.perpendicular_temperature(vertex) / parallel - 1;
  const double root = std::sqrt(std::abs(a));
  const double phi = (a > 0 ? std::atan(root) : std::atanh(root)) / root;
  const double rate = strength(s, s, vertex) * s.density(vertex) * (-3 + (a + 3) * phi) /
                      (std::sqrt(pi * s.mass) * std::pow(parallel * electron_volt, 1.5) * a * a);
  return -rate * a * parallel;
}

/// dT_a/dt by collisions with b.
double equilibration(const SpeciesSettings &a, const SpeciesSettings &b, const int vertex)
{
  const double t_a = a.parallel_temperature(vertex), t_b = b.parallel_temperature(vertex);
  return 4. / 3 * std::sqrt(2 / pi * a.mass * b.mass) * strength(a, b, vertex) * b.density(vertex) /
         std::pow((a.mass * t_b + b.mass * t_a) * electron_volt, 1.5) * (t_b - t_a);
}

/// From @p first to @p last in equal ratios, in the order given by a @p stride coprime to @p n.
std::vector<double> geometric(const double first, const double last, const int n, const int stride)
{
  std::vector<double> values(n);
  for (int i = 0; i < n; ++i)
    values[i] = first * std::pow(last / first, (i * stride % n) / (n - 1.));
  return values;
}

TEST(DefaultGrids, GiveTheRateOfIsotropization)
{
  const int n = 24;
  SpeciesSettings species = electrons(geometric(1e17, 1e21, n, 5), geometric(10, 2e4, n, 7));
  const std::vector<double> ratios = geometric(0.5, 2, n, 1);
  for (int vertex = 0; vertex < n; ++vertex)
    species.perpendicular_temperature.values[vertex] *= ratios[vertex];

  const std::vector<Slope> slopes = measure_slopes(settings_of({species}, n));
  for (int vertex = 0; vertex < n; ++vertex) {
    const double exact = isotropization(species, vertex);
    EXPECT_NEAR(slopes[vertex].perpendicular / exact, 1, allowed_error) << ratios[vertex];
    EXPECT_NEAR(slopes[vertex].parallel / exact, -2, 2 * allowed_error) << ratios[vertex];
  }
}

TEST(DefaultGrids, GiveTheRateOfEquilibrationAtEveryVertexOfAWideBatch)
{
  const int n = 64;
  const std::vector<double> density = geometric(1e17, 1e21, n, 11);
  const std::vector<double> electron_temperature = geometric(10, 2e4, n, 27);
  const std::vector<double> ratios = geometric(0.1, 10, n, 1);
  std::vector<double> ion_temperature(n);
  for (int vertex = 0; vertex < n; ++vertex)
    ion_temperature[vertex] = electron_temperature[vertex] / ratios[vertex];
  const SpeciesSettings e = electrons(density, electron_temperature);
  const SpeciesSettings d = deuterons(density, ion_temperature);

  const std::vector<Slope> slopes = measure_slopes(settings_of({e, d}, n));
  for (int vertex = 0; vertex < n; ++vertex) {
    SCOPED_TRACE("T_e/T_i = " + std::to_string(ratios[vertex]));
    EXPECT_NEAR(slopes[2 * vertex].mean() / equilibration(e, d, vertex), 1, allowed_error);
    EXPECT_NEAR(slopes[2 * vertex + 1].mean() / equilibration(d, e, vertex), 1, allowed_error);
  }
}
} // namespace
} // namespace Landau::Testing
