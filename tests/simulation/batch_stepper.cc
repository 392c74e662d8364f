#include <support/cases.h>
#include <support/measures.h>

#include <landau/base/error.h>
#include <landau/physics/terms.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
/// Of the electrons in the reference cases, in s.
constexpr double collision_time = 1e-5;

Batch stepped(BatchStepper &stepper, const std::vector<BiMaxwellian> &states, const PerVertex &step,
              const PerVertex &field = {})
{
  Batch batch = initial_batch(stepper.get_operator(), states);
  stepper.advance(batch, step, {field}).require_converged();
  return batch;
}

ReferenceCase with_defaults(ReferenceCase setup)
{
  setup.plasma.corrections = true;
  setup.plasma.coulomb_logarithm.reset();
  return setup;
}

/// Runs with the ladder starting on each of its first two rungs.
class Stepper : public testing::TestWithParam<Rung>
{
protected:
  static BatchStepper make(const Plasma &plasma, const double tolerance = 1e-10)
  {
    return {plasma, {tolerance, GetParam()}};
  }
};

TEST_P(Stepper, MatchesTheReferencesAtEveryStep)
{
  for (const std::string name : {"pair", "tungsten"}) {
    const ReferenceCase setup = read_case(name);
    const nlohmann::json history = read_case_json(name + ".reference")["history"];
    BatchStepper stepper = make(setup.plasma);
    const Batch batch = initial_batch(stepper.get_operator(), setup.states);
    for (int step = 0; step <= setup.n_steps; ++step) {
      if (step > 0) {
        ASSERT_EQ(stepper.advance(batch, setup.step, {setup.field}).n_solved_by(GetParam()), 1);
      }
      const std::vector<Moments> moments = stepper.get_operator().compute_moments(batch);
      for (int a = 0; a < setup.plasma.n_species(); ++a) {
        const std::vector<double> m = history[step][a];
        EXPECT_LT(moment_error(moments[a], {m[0], m[1], m[2], m[3]}, setup.plasma.species[a].mass),
                  1e-8)
            << name << ", step " << step;
      }
    }
  }
}

TEST_P(Stepper, MeetsTheBalancesAtAnyTolerance)
{
  for (const ReferenceCase &setup : {read_case("pair"), with_defaults(read_case("tungsten"))})
    for (const double tolerance : {1e-10, 1e-4}) {
      BatchStepper stepper = make(setup.plasma, tolerance);
      BatchOperator &op = stepper.get_operator();
      const Batch batch = initial_batch(op, wide_batch(setup.states, 8));
      for (const double field : {0., 0.5}) {
        const std::vector<Moments> before = op.compute_moments(batch);
        stepper.advance(batch, setup.step, {field}).require_converged();
        EXPECT_LT(conservation_error(setup.plasma, before, op.compute_moments(batch),
                                     {{0, 0, setup.step * field}}),
                  1e-13);
      }
    }
}

TEST_P(Stepper, ConvergesFromTheShortestToTheLongestStepWithinTenTimesItsTolerance)
{
  std::vector<double> steps = {1e-20};
  for (const double multiple : {1e-4, 0.05, 1., 10., 100., 1e3, 1e4})
    steps.push_back(multiple * collision_time);
  const auto step = to_device("Landau::test", steps);
  for (const ReferenceCase &setup :
       {read_case("pair"), with_defaults(read_case("pair")), read_case("tungsten")}) {
    std::vector<BiMaxwellian> states;
    for (std::size_t i = 0; i < steps.size(); ++i)
      append_scaled(states, setup.states, 1, 1);
    BatchStepper tight(setup.plasma, {1e-11});
    BatchOperator &op = tight.get_operator();
    const Batch exact = stepped(tight, states, step);
    for (const double tolerance : {1e-4, 1e-7, 1e-10}) {
      BatchStepper stepper = make(setup.plasma, tolerance);
      const Batch batch = stepped(stepper, states, step);
      EXPECT_LT(mass_norm_error(op, batch.f, exact.f), 10 * tolerance);
      EXPECT_LT(conservation_error(setup.plasma, op.compute_moments(initial_batch(op, states)),
                                   op.compute_moments(batch)),
                1e-13);
    }
  }
}

TEST_P(Stepper, GivesAVertexTheSameAnswerAloneAndInAnyBatch)
{
  const ReferenceCase setup = with_defaults(read_case("pair"));
  BatchStepper stepper = make(setup.plasma);
  for (const int n : {1, 3, 33, 1025}) {
    const std::vector<BiMaxwellian> states = wide_batch(setup.states, n);
    std::vector<double> steps(n), fields(n);
    for (int vertex = 0; vertex < n; ++vertex) {
      steps[vertex] = setup.step / (1 + vertex % 5);
      fields[vertex] = vertex % 3 - 1;
    }
    const Batch batch = stepped(stepper, states, to_device("Landau::test", steps),
                                to_device("Landau::test", fields));
    for (const int vertex : {0, n / 2, n - 1}) {
      const Batch alone = stepped(stepper, {states[2 * vertex], states[2 * vertex + 1]},
                                  steps[vertex], fields[vertex]);
      EXPECT_LT(mass_norm_error(stepper.get_operator(), batch.slice(vertex, vertex + 1).f, alone.f),
                1e-8);
    }
  }
}

TEST_P(Stepper, RepeatsItselfExactlyOnASecondUse)
{
  const ReferenceCase setup = with_defaults(read_case("pair"));
  BatchStepper stepper = make(setup.plasma);
  const std::vector<BiMaxwellian> states = wide_batch(setup.states, 9);
  const std::vector<double> first = to_host(stepped(stepper, states, setup.step).f);
  stepped(stepper, narrow_batch(setup.states, 40), 7 * setup.step, 1.);
  EXPECT_EQ(to_host(stepped(stepper, states, setup.step).f), first);
}

TEST_P(Stepper, GivesTheSameAnswerBesideOtherRatiosOfScales)
{
  ReferenceCase setup = with_defaults(read_case("tungsten"));
  setup.plasma.species.resize(3);
  setup.states.resize(3);
  BatchStepper stepper = make(setup.plasma);
  // More sets of ratios than a tile takes, and one of them twice.
  const int n = 11;
  const Batch batch = make_batch(setup.plasma, n), alone = make_batch(setup.plasma, n);
  std::vector<int> levels;
  for (int vertex = 0; vertex < n; ++vertex)
    levels.insert(levels.end(), {vertex % 10 / 9, vertex % 10 % 3 - 1, vertex % 10 / 3 % 3 - 1});
  for (const Batch &each : {batch, alone}) {
    copy_to_device(each.level.data(), levels.data(), levels.size());
    stepper.get_operator().initialize(each, narrow_batch(setup.states, n));
  }
  stepper.advance(batch, setup.step).require_converged();
  for (int vertex = 0; vertex < n; ++vertex)
    stepper.advance(alone.slice(vertex, vertex + 1), setup.step).require_converged();
  EXPECT_LT(mass_norm_error(stepper.get_operator(), batch.f, alone.f), 1e-12);
}

TEST_P(Stepper, GetsTheSameAnswerFromAnyGuess)
{
  const ReferenceCase setup = with_defaults(read_case("pair"));
  BatchStepper stepper = make(setup.plasma);
  const Batch expected = stepped(stepper, setup.states, setup.step);
  const auto evaluations_from = [&](const BatchOperator::ConstValues &guess) {
    const Batch batch = initial_batch(stepper.get_operator(), setup.states);
    const StepReport report = stepper.advance(batch, setup.step, {}, {true}, {guess});
    EXPECT_LT(mass_norm_error(stepper.get_operator(), batch.f, expected.f), 1e-9);
    return report.vertices[0].n_evaluations;
  };
  EXPECT_LT(evaluations_from(expected.f), evaluations_from({}));
  const Batch useless = make_batch(setup.plasma, 1);
  Kokkos::deep_copy(useless.f, NAN);
  evaluations_from(useless.f);
}

TEST_P(Stepper, LeavesAFailedVertexAloneAndFinishesTheOthers)
{
  const ReferenceCase setup = read_case("pair");
  BatchStepper stepper = make(setup.plasma);
  const std::vector<BiMaxwellian> states = narrow_batch(setup.states, 3);
  const Batch batch = initial_batch(stepper.get_operator(), states);
  const double infinity = INFINITY;
  copy_to_device(batch.slice(1, 2).f.data() + 7, &infinity, 1);
  const std::vector<double> input = to_host(batch.slice(1, 2).f);

  const StepReport report = stepper.advance(batch, setup.step);
  EXPECT_EQ(report.n_failed(), 1);
  EXPECT_EQ(report.vertices[1].status, Status::not_finite);
  EXPECT_THAT([&] { report.require_converged(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("vertex 1")));
  EXPECT_EQ(to_host(batch.slice(1, 2).f), input);
  EXPECT_LT(mass_norm_error(stepper.get_operator(), batch.slice(2, 3).f,
                            stepped(stepper, states, setup.step).slice(2, 3).f),
            1e-8);
}

INSTANTIATE_TEST_SUITE_P(From, Stepper, testing::Values(Rung::anderson, Rung::newton_krylov),
                         [](const auto &info) {
                           return info.param == Rung::anderson ? "Anderson" : "NewtonKrylov";
                         });

TEST(Steps, TakeElevenSpeciesInAnyOrder)
{
  for (ReferenceCase setup : {read_case("tungsten"), with_defaults(read_case("tungsten"))}) {
    setup.plasma.species.push_back({"T", 5.0073567446e-27, 1, 1});
    setup.states.push_back({3e19, 1000, 1100, 2e4});
    const auto moments_after_a_step = [](const ReferenceCase &c) {
      BatchStepper stepper(c.plasma);
      return stepper.get_operator().compute_moments(stepped(stepper, c.states, c.step, c.field));
    };
    const std::array order = {5, 10, 2, 0, 9, 7, 1, 3, 8, 6, 4};
    ReferenceCase shuffled = setup;
    std::swap(shuffled.plasma.grids[0], shuffled.plasma.grids[2]);
    for (int a = 0; a < 11; ++a) {
      shuffled.states[a] = setup.states[order[a]];
      Species &species = shuffled.plasma.species[a] = setup.plasma.species[order[a]];
      species.grid = 2 - species.grid;
    }
    const std::vector<Moments> expected = moments_after_a_step(setup);
    const std::vector<Moments> found = moments_after_a_step(shuffled);
    for (int a = 0; a < 11; ++a)
      EXPECT_LT(moment_error(found[a], expected[order[a]], shuffled.plasma.species[a].mass), 1e-9);
  }
}

TEST(Steps, ByContinuationFindTheSameAnswer)
{
  const ReferenceCase setup = read_case("pair");
  BatchStepper usual(setup.plasma), continuation(setup.plasma, {.first_rung = Rung::continuation});
  EXPECT_LT(mass_norm_error(usual.get_operator(),
                            stepped(continuation, setup.states, 50 * collision_time).f,
                            stepped(usual, setup.states, 50 * collision_time).f),
            1e-9);
}

/// Triples the electrons' density with cold ones, takes one long step, and gives the electrons.
BiMaxwellian inject(const double temperature, const bool corrections, const Rung expected_rung)
{
  ReferenceCase setup = read_case("pair");
  setup.plasma.grids[0].unit = 8e7;
  setup.plasma.corrections = corrections;
  BatchStepper stepper(setup.plasma);
  BatchOperator &op = stepper.get_operator();
  const Batch batch = initial_batch(op, setup.states);
  std::vector<double> f =
      to_host(initial_batch(op, {{2e20, temperature, temperature}, {0, 800, 800}}).f);
  std::ranges::transform(f, to_host(batch.f), f.begin(), std::plus());
  copy_to_device(batch.f.data(), f.data(), f.size());

  const std::vector<Moments> before = op.compute_moments(batch);
  EXPECT_EQ(stepper.advance(batch, 50 * collision_time).n_solved_by(expected_rung), 1);
  const std::vector<Moments> after = op.compute_moments(batch);
  EXPECT_LT(conservation_error(setup.plasma, before, after), 1e-13);
  return after[0].bi_maxwellian(Constants::electron_mass);
}

TEST(Steps, TakeAColdInjectionAtOnceAndClimbTheLadderIfTheyMust)
{
  const BiMaxwellian electrons = inject(50, true, Rung::anderson);
  EXPECT_NEAR(electrons.perpendicular_temperature / electrons.parallel_temperature, 1, 0.02);
  inject(20, false, Rung::continuation);
}

// With OpenMP each thread has an equation of its own.
TEST(Steps, SeeALateTermInEveryTile)
{
  const ReferenceCase setup = read_case("pair");
  const std::vector<BiMaxwellian> states = wide_batch(setup.states, 200);
  BatchStepper stepper(setup.plasma);
  BatchOperator &op = stepper.get_operator();
  const Batch batch = stepped(stepper, states, setup.step);
  const std::vector<Moments> before = op.compute_moments(batch);
  op.add_term(make_loss(0, 0.25 / setup.step));
  stepper.advance(batch, setup.step).require_converged();
  const std::vector<Moments> after = op.compute_moments(batch);
  for (std::size_t i = 0; i < after.size(); ++i)
    EXPECT_NEAR(after[i].density / before[i].density, i % 2 == 0 ? 0.8 : 1, 1e-13) << i;
}

TEST(Steps, AcceptNoVerticesAndAnAbsentSpecies)
{
  ReferenceCase setup = with_defaults(read_case("pair"));
  BatchStepper stepper(setup.plasma);
  EXPECT_TRUE(stepper.advance(make_batch(setup.plasma, 0), setup.step).vertices.empty());

  setup.states[1].density = 0;
  const std::vector<Moments> found =
      stepper.get_operator().compute_moments(stepped(stepper, setup.states, setup.step));
  setup.plasma.species.pop_back();
  setup.plasma.grids.pop_back();
  BatchStepper alone(setup.plasma);
  const std::vector<Moments> expected =
      alone.get_operator().compute_moments(stepped(alone, {setup.states[0]}, setup.step));
  EXPECT_LT(moment_error(found[0], expected[0], Constants::electron_mass), 1e-9);
  EXPECT_LT(std::abs(found[1].density), 1e-50);
}
} // namespace
} // namespace Landau::Testing
