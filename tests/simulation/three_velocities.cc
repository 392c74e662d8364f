// Steps in 3V.

#include <support/cases.h>
#include <support/measures.h>
#include <support/refusal.h>
#include <support/slow_basis.h>
#include <support/uniform_mesh.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
using Constants::pi;

std::vector<Moments> moments_after_step(const ReferenceCase &setup,
                                        const Conditions &conditions = {})
{
  BatchStepper stepper(setup.plasma);
  const Batch batch = initial_batch(stepper.get_operator(), setup.states);
  stepper.advance(batch, setup.step, conditions).require_converged();
  return stepper.get_operator().compute_moments(batch);
}

TEST(ThreeVelocities, CubeMatchesItsReferenceAtEveryStep)
{
  const ReferenceCase setup = read_case("cube");
  const nlohmann::json history = read_case_json("cube.reference")["history"];
  BatchStepper stepper(setup.plasma);
  const Batch batch = initial_batch(stepper.get_operator(), setup.states);
  for (int step = 0; step <= setup.n_steps; ++step) {
    if (step > 0)
      stepper.advance(batch, setup.step).require_converged();
    const std::vector<Moments> moments = stepper.get_operator().compute_moments(batch);
    for (int a = 0; a < setup.plasma.n_species(); ++a) {
      const std::vector<double> m = history[step][a];
      EXPECT_LT(moment_error(moments[a], {m[0], m[1], m[2], m[3]}, setup.plasma.species[a].mass),
                1e-8)
          << "step " << step;
    }
  }
}

TEST(ThreeVelocities, BalancesHoldInAnyFieldWithTablesAndWithALooseFastSum)
{
  for (const MeshTables &mesh : {read_test_mesh("graded3_q2_l2"), uniform_mesh(3, 2, 4)}) {
    ReferenceCase setup = skewed_3v_case(mesh);
    setup.plasma.sum_tolerance = 1e-2;
    setup.plasma.coulomb_logarithm = 15;
    BatchStepper stepper(setup.plasma, {1e-4});
    BatchOperator &op = stepper.get_operator();
    const Batch batch = initial_batch(op, setup.states);
    const std::vector<Moments> before = op.compute_moments(batch);
    for (int a = 0; a < setup.plasma.n_species(); ++a)
      EXPECT_LT((before[a].bi_maxwellian(setup.plasma.species[a].mass).mean_velocity() -
                 setup.states[a].mean_velocity())
                    .norm(),
                1e-6);
    stepper.advance(batch, setup.step, {.electric_field = 1, .transverse_field = {2., -3.}})
        .require_converged();
    EXPECT_LT(conservation_error(setup.plasma, before, op.compute_moments(batch),
                                 setup.step * Velocity{{2, -3, 1}}),
              1e-13);
  }
}

TEST(ThreeVelocities, NoAxisIsSpecial)
{
  ReferenceCase setup = skewed_3v_case(read_test_mesh("graded3_q2_l2"));
  for (BiMaxwellian &state : setup.states)
    state.perpendicular_temperature = state.parallel_temperature;
  // Matched moments would single out z.
  setup.plasma.corrections = false;
  const std::vector<Moments> first =
      moments_after_step(setup, {.electric_field = 3, .transverse_field = {1., 2.}});
  for (BiMaxwellian &state : setup.states) {
    const Velocity u = state.mean_velocity();
    state.transverse_drift = {u[1], u[2]};
    state.drift = u[0];
  }
  const std::vector<Moments> turned =
      moments_after_step(setup, {.electric_field = 1, .transverse_field = {2., 3.}});
  for (std::size_t a = 0; a < first.size(); ++a) {
    const Velocity p = first[a].momentum_vector();
    EXPECT_LT((turned[a].momentum_vector() - Velocity{{p[1], p[2], p[0]}}).norm(), 1e-8 * p.norm());
    EXPECT_NEAR(turned[a].energy() / first[a].energy(), 1, 1e-9);
  }
}

TEST(ThreeVelocities, AnAxisymmetricCaseApproaches2V)
{
  const auto isotropization = [](const MeshTables &mesh) {
    const ReferenceCase setup = {.plasma = {{{"D", 3.3435837724e-27, 1, 0}}, {{mesh, 1.2e6}}, 15},
                                 .states = {{1e20, 800, 1100, 3e4}},
                                 .step = 3e-4};
    return moments_after_step(setup)[0]
               .bi_maxwellian(setup.plasma.species[0].mass)
               .parallel_temperature -
           800;
  };
  const double limit = isotropization(uniform_mesh(2, 3, 8));
  const double coarse = isotropization(uniform_mesh(3, 3, 2)) / limit - 1,
               fine = isotropization(uniform_mesh(3, 3, 4)) / limit - 1;
  EXPECT_LT(std::abs(fine), 1e-3);
  EXPECT_LT(std::abs(fine), std::abs(coarse) / 8);
}

/// The solution of Bobylev, Krook and Wu for U = (|u|² I − u u)/24, with n = T = m = 1.
double bkw(const double t, const Triple &v)
{
  const double k = 1 - std::exp(-t / 6), square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
  return std::pow(2 * pi * k, -1.5) * std::exp(-square / (2 * k)) *
         ((5 * k - 3) / (2 * k) + (1 - k) * square / (2 * k * k));
}

/// The relative error in L² at t = 6, by when f has changed by 7% from t = 5.5.
double bkw_error(const int n_radial_cells)
{
  MeshTables mesh = uniform_mesh(3, 2, n_radial_cells);
  for (std::vector<double> *lengths : {&mesh.cell_origins, &mesh.cell_sizes})
    for (double &length : *lengths)
      length *= 4.5;
  const double mass = 1e-27, speed = 1e5, density = 1e20;
  BatchStepper stepper({.species = {{"X", mass, 1, 0}},
                        .grids = {{mesh, speed}},
                        .coulomb_logarithm = 1,
                        .corrections = false,
                        .kernel_exponent = 0,
                        .reference_speed = speed},
                       {1e-6});
  const double time_unit =
      mass * mass * std::pow(speed, 3) / (24 * Constants::coulomb_strength * density);

  // Richardson's extrapolation from one and two steps leaves the error of the mesh.
  const std::vector<double> x = mesh.node_coordinates();
  std::vector<double> start(mesh.n_dofs), f(mesh.n_dofs);
  for (int i = 0; i < mesh.n_dofs; ++i)
    start[i] = density * bkw(5.5, {x[3 * i], x[3 * i + 1], x[3 * i + 2]});
  for (const int n_steps : {1, 2}) {
    const Batch batch = make_batch(stepper.get_operator().plasma(), 1);
    copy_to_device(batch.f.data(), start.data(), start.size());
    for (int step = 0; step < n_steps; ++step)
      stepper.advance(batch, 0.5 * time_unit / n_steps).require_converged();
    std::ranges::transform(f, to_host(batch.f), f.begin(),
                           [&](const double sum, const double value) {
                             return sum + (n_steps == 1 ? -1 : 2) * value / density;
                           });
  }

  double error = 0, size = 0;
  for (const SlowPoint &point : slow_points(mesh)) {
    error += point.weight * std::pow(point.interpolate(f).value - bkw(6, point.x), 2);
    size += point.weight * std::pow(bkw(6, point.x), 2);
  }
  return std::sqrt(error / size);
}

TEST(ThreeVelocities, Q2ConvergesToTheBkwSolutionAtThirdOrder)
{
  const double coarse = bkw_error(4), fine = bkw_error(8);
  EXPECT_GT(std::log2(coarse / fine), 2.7) << coarse << ' ' << fine;
}

TEST(ThreeVelocities, TransverseInputIsRefusedIn2V)
{
  ReferenceCase setup = read_case("pair");
  EXPECT_THAT([&] { moments_after_step(setup, {.transverse_field = {0., 1.}}); },
              is_refused_for("needs 3V"));
  setup.states[1].transverse_drift[0] = 1;
  EXPECT_THAT([&] { moments_after_step(setup); }, is_refused_for("needs 3V"));
}
} // namespace
} // namespace Landau::Testing
