#include <support/cases.h>
#include <support/measures.h>
#include <support/random.h>
#include <support/slow_basis.h>
#include <support/slow_kernel.h>

#include <landau/base/error.h>
#include <landau/physics/coulomb_logarithm.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
using Constants::electron_volt;
using Constants::pi;

BatchOperator::Values as_vertex(const std::vector<double> &values)
{
  auto view = allocate<double **>("Landau::test", 1, values.size());
  copy_to_device(view.data(), values.data(), values.size());
  return view;
}

/// The case's initial state, with noise so that nothing rests on its being Maxwellian.
std::vector<double> noisy_state(BatchOperator &op, const ReferenceCase &setup)
{
  std::vector<double> f = to_host(initial_batch(op, setup.states).f);
  const std::vector<double> noise = random_values(f.size(), 1);
  for (std::size_t i = 0; i < f.size(); ++i)
    f[i] *= 1 + noise[i] / 10;
  return f;
}

std::vector<double> evaluate(BatchOperator &op, const std::vector<double> &f,
                             const Conditions &conditions)
{
  const BatchOperator::Values result = as_vertex(f);
  op.evaluate(result, {as_vertex(f)}, conditions);
  return to_host(result);
}

/// f at the points of one species, in SI units.
struct Sampled
{
  std::vector<SlowPoint> points;
  std::vector<SlowPoint::Shape> f;
  Population population;
};

Sampled sample(const Plasma &plasma, const int a, const std::span<const double> values)
{
  const Species &species = plasma.species[a];
  const double unit = plasma.grids[species.grid].unit;
  MeshTables mesh = plasma.mesh_of(a);
  for (std::vector<double> *lengths : {&mesh.cell_origins, &mesh.cell_sizes})
    for (double &length : *lengths)
      length *= unit;
  std::vector<double> f(mesh.n_dofs);
  for (int i = 0; i < mesh.n_dofs; ++i)
    f[i] = values[plasma.first_unknown(a) + i] / std::pow(unit, 3);

  Sampled result = {slow_points(mesh)};
  double density = 0, square = 0;
  Velocity flow = {};
  for (SlowPoint &point : result.points) {
    point.weight *= mesh.dim == 2 ? 2 * pi * point.x[0] : 1;
    const double count = point.weight * result.f.emplace_back(point.interpolate(f)).value;
    density += count;
    flow = flow + count * Velocity{{mesh.dim == 2 ? 0 : point.x[0], point.x[1], point.x[2]}};
    square += count * std::pow(std::hypot(point.x[0], point.x[1], point.x[2]), 2);
  }
  result.population = {species.mass, species.charge, density,
                       species.mass * (square - flow * flow / density) /
                           (3 * density * electron_volt)};
  return result;
}

/// The weak form as it is written, with a double loop over points.
std::vector<double> slow_operator(const Plasma &plasma, const std::vector<double> &values,
                                  const Velocity &field)
{
  const int dim = plasma.dimension();
  std::vector<Sampled> all(plasma.n_species());
  for (int a = 0; a < plasma.n_species(); ++a)
    all[a] = sample(plasma, a, values);
  std::map<std::pair<int, int>, std::vector<SlowTensors>> tensors_of_grids;
  std::vector<double> result(values.size());
  for (int a = 0; a < plasma.n_species(); ++a)
    for (int b = 0; b < plasma.n_species(); ++b) {
      const Sampled &s = all[a], &t = all[b];
      auto &tensors = tensors_of_grids[{plasma.species[a].grid, plasma.species[b].grid}];
      for (std::size_t k = tensors.size(); k < s.points.size() * t.points.size(); ++k)
        tensors.emplace_back(dim, s.points[k / t.points.size()].x, t.points[k % t.points.size()].x);
      const double m_a = s.population.mass, m_b = t.population.mass;
      const double q_a = s.population.charge * Constants::elementary_charge;
      const double q_b = t.population.charge * Constants::elementary_charge;
      const double gamma =
          std::pow(q_a * q_b / Constants::vacuum_permittivity, 2) / (8 * pi) *
          plasma.coulomb_logarithm.value_or(nrl_coulomb_logarithm(s.population, t.population));
      for (std::size_t p = 0; p < s.points.size(); ++p) {
        const auto &[dof, f, g] = s.f[p];
        Triple flux = {};
        for (int i = 0; i < dim && a == b; ++i)
          flux[i] = q_a / m_a * field[axis_of(dim, i)] * f;
        for (std::size_t q = 0; q < t.points.size(); ++q) {
          const SlowTensors &u = tensors[p * t.points.size() + q];
          const double diffusion = gamma / (m_a * m_a) * t.points[q].weight * t.f[q].value;
          const double drag = gamma / (m_a * m_b) * t.points[q].weight * f;
          for (int i = 0; i < dim; ++i)
            for (int j = 0; j < dim; ++j)
              flux[i] -=
                  diffusion * u.diffusion[i][j] * g[j] - drag * u.drag[i][j] * t.f[q].gradient[j];
        }
        s.points[p].test(std::span(result).subspan(plasma.first_unknown(a)), 0, flux);
      }
    }
  return result;
}

void expect_same_blocks(const Plasma &plasma, const std::span<const double> found,
                        const std::span<const double> expected, const double tolerance)
{
  for (int a = 0; a < plasma.n_species(); ++a) {
    const int first = plasma.first_unknown(a), size = plasma.mesh_of(a).n_dofs;
    EXPECT_LT(relative_error(found.subspan(first, size), expected.subspan(first, size)), tolerance)
        << plasma.species[a].name;
  }
}

void expect_double_loop(const ReferenceCase &setup, const double e_x = 0, const double e_y = 0)
{
  BatchOperator op(setup.plasma);
  const std::vector<double> f = noisy_state(op, setup);
  expect_same_blocks(
      setup.plasma,
      evaluate(op, f, {.electric_field = setup.field, .transverse_field = {e_x, e_y}}),
      slow_operator(setup.plasma, f, {{e_x, e_y, setup.field}}), 1e-11);
}

/// Deuterium and tritium, each on its own 20-cell grid or both on the first.
ReferenceCase deuterium_tritium(const double ratio_of_radii)
{
  constexpr double radius = 1.6e6;
  const MeshTables mesh = read_test_mesh("graded_q3_l3");
  ReferenceCase setup = {.states = {{1e20, 1000, 1000}, {1e20, 800, 800}}};
  setup.plasma = {
      {{"D", 3.3435837724e-27, 1, 0}, {"T", 5.0073567446e-27, 1, 0}}, {{mesh, radius}}, 15};
  if (ratio_of_radii > 0) {
    setup.plasma.grids.push_back({mesh, radius / ratio_of_radii});
    setup.plasma.species[1].grid = 1;
  }
  return setup;
}

/// The rates at which the moments of each species change.
std::vector<Moments> moment_rates(const Plasma &plasma, const std::vector<double> &weak)
{
  std::vector<Moments> rates(plasma.n_species());
  for (int a = 0; a < plasma.n_species(); ++a) {
    const std::vector<double> x = plasma.mesh_of(a).node_coordinates();
    const double mass = plasma.species[a].mass, unit = plasma.grids[plasma.species[a].grid].unit;
    for (int i = 0, dim = plasma.dimension(); i < plasma.mesh_of(a).n_dofs; ++i) {
      const double c = weak[plasma.first_unknown(a) + i];
      const Velocity v = unit * to_velocity(dim, &x[dim * i]);
      rates[a].density += c;
      rates[a].momentum += c * mass * v[2];
      rates[a].parallel_energy += c * mass * v[2] * v[2] / 2;
      rates[a].perpendicular_energy += c * mass * (v[0] * v[0] + v[1] * v[1]) / 2;
      for (int axis = first_drift_axis(dim); axis < 2; ++axis)
        rates[a].transverse_momentum[axis] += c * mass * v[axis];
    }
  }
  return rates;
}

TEST(Operator, EqualsTheDoubleLoopIn3V)
{
  ReferenceCase setup = skewed_3v_case(read_test_mesh("cube_q2"));
  setup.plasma.corrections = false;
  expect_double_loop(setup, 30, -20);
}

TEST(Operator, EqualsTheDoubleLoopForPairAndTungsten)
{
  expect_double_loop(read_case("pair"));
  expect_double_loop(read_case("tungsten"));
}

TEST(Operator, EqualsTheDoubleLoopWithFormularyLogarithms)
{
  ReferenceCase setup = read_case("tungsten");
  setup.plasma.coulomb_logarithm.reset();
  expect_double_loop(setup);
}

TEST(Operator, EqualsTheDoubleLoopForGridsWithCoincidentPoints)
{
  for (const double ratio : {1., 2.}) {
    ReferenceCase setup = deuterium_tritium(ratio);
    setup.plasma.corrections = false;
    expect_double_loop(setup);
  }
}

TEST(Operator, EqualsTheDoubleLoopOnDifferentMeshes)
{
  ReferenceCase setup = read_case("pair");
  setup.plasma.grids[0].mesh = read_test_mesh("offcentre_q3");
  expect_double_loop(setup);
}

// A central difference of a quadratic is exact.
TEST(Operator, HasAJacobianThatEqualsDifferences)
{
  const ReferenceCase setup = read_case("tungsten");
  BatchOperator op(setup.plasma);
  const std::vector<double> f = noisy_state(op, setup);
  std::vector<double> direction = random_values(f.size(), 2), above = f, below = f;
  for (std::size_t i = 0; i < f.size(); ++i) {
    direction[i] *= f[i] / 2;
    above[i] += direction[i] / 2;
    below[i] -= direction[i] / 2;
  }
  std::vector<double> difference = evaluate(op, above, {setup.field});
  std::ranges::transform(difference, evaluate(op, below, {setup.field}), difference.begin(),
                         std::minus());
  const BatchOperator::Values product = as_vertex(f);
  op.apply_jacobian(product, as_vertex(direction), {as_vertex(f)}, {setup.field});
  expect_same_blocks(setup.plasma, to_host(product), difference, 1e-12);
}

TEST(Operator, ConservesByItself)
{
  for (ReferenceCase setup : {read_case("pair"), read_case("tungsten"), deuterium_tritium(1.2)})
    for (const bool defaults : {false, true}) {
      setup.plasma.corrections = defaults;
      if (defaults)
        setup.plasma.coulomb_logarithm.reset();
      BatchOperator op(setup.plasma);
      const std::vector<double> f = noisy_state(op, setup);
      const std::vector<Moments> before = op.compute_moments({as_vertex(f)});
      // An explicit step of the cases' size.
      std::vector<Moments> after = moment_rates(setup.plasma, evaluate(op, f, {}));
      for (std::size_t a = 0; a < after.size(); ++a)
        for (const auto moment : {&Moments::density, &Moments::momentum, &Moments::parallel_energy,
                                  &Moments::perpendicular_energy})
          after[a].*moment = before[a].*moment + 5e-6 * after[a].*moment;
      EXPECT_LT(conservation_error(setup.plasma, before, after), 1e-13);
      EXPECT_GT(moment_error(after[0], before[0], setup.plasma.species[0].mass), 1e-4);
    }
}

TEST(Corrections, GiveTheInitialMomentsAskedFor)
{
  ReferenceCase setup = read_case("tungsten");
  setup.plasma.corrections = true;
  BatchOperator op(setup.plasma);
  const std::vector<BiMaxwellian> states = wide_batch(setup.states, 9);
  const std::vector<Moments> moments = op.compute_moments(initial_batch(op, states));
  for (std::size_t k = 0; k < states.size(); ++k) {
    const auto [n, parallel, perpendicular, u, across] = states[k];
    const double mass = setup.plasma.species[k % setup.states.size()].mass;
    const Moments expected = {n, mass * n * u, n * (parallel * electron_volt + mass * u * u) / 2,
                              n * perpendicular * electron_volt};
    EXPECT_LT(moment_error(moments[k], expected, mass), 1e-12);
  }
}

TEST(Corrections, GiveTheDeuteriumTritiumRateOnTwentyCells)
{
  for (const double ratio : {0., 1 / 1.5, 0.8, 0.95, 1., 1.001, 1.02, 1.1, 1.22, 1.35, 1.5}) {
    const ReferenceCase setup = deuterium_tritium(ratio);
    const double m_d = setup.plasma.species[0].mass, m_t = setup.plasma.species[1].mass;
    const double t_d = 1000 * electron_volt, t_t = 800 * electron_volt, n = 1e20;
    const double rate = 4. / 3 * std::sqrt(2 / pi * m_d * m_t) * 15 * Constants::coulomb_strength *
                        n / std::pow(m_d * t_t + m_t * t_d, 1.5);
    BatchOperator op(setup.plasma);
    const std::vector<Moments> rates =
        moment_rates(setup.plasma, evaluate(op, to_host(initial_batch(op, setup.states).f), {}));
    EXPECT_NEAR(rates[0].energy() / (1.5 * n * rate * (t_t - t_d)), 1, 0.005) << ratio;
  }
}

TEST(Operator, NamesWhatIsWrongWithItsInput)
{
  const auto names = [](const char *cause) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
  };
  ReferenceCase setup = read_case("pair");
  BatchOperator op(setup.plasma);
  const Batch batch = make_batch(setup.plasma, 1);
  EXPECT_THAT([&] { op.evaluate(as_vertex({1, 2}), batch); }, names("shape 1 × 2"));
  EXPECT_THAT([&] { op.evaluate(batch.f, batch, {NAN}); }, names("electric field"));
  setup.states[1].density = -1;
  EXPECT_THAT([&] { op.initialize(batch, setup.states); }, names("Species D at vertex 0"));
  setup.plasma.species[1].mass = NAN;
  EXPECT_THAT([&] { BatchOperator{setup.plasma}; }, names("Species D has mass"));
}
} // namespace
} // namespace Landau::Testing
