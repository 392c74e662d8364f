#include "sample_cases.h"

#include <landau/simulation/grid_check.h>
#include <landau/simulation/grid_ladder.h>

#include <gmock/gmock.h>

namespace Landau::Testing
{
namespace
{
using testing::ElementsAre;
using testing::HasSubstr;

/// Electrons and deuterons on grids that are sized for 1 keV.
class Ladder : public testing::Test
{
protected:
  /// Gives the deuterons of the vertices these temperatures, and leaves the grids where they are.
  void fill(const std::vector<double> &temperatures)
  {
    const int n = static_cast<int>(temperatures.size());
    batch = make_batch(setup.plasma, n);
    ladder.place(batch, setup.settings.initial_states({0, n}));
    SpeciesSettings ions = deuterons(1e20, temperatures);
    ions.drift = 2e4;
    states = settings_of({electrons(1e20, 1000), ions}, n).initial_states({0, n});
    batch_operator.initialize(batch, states);
    survey.measure(footprints, batch);
  }

  Case setup = make_q3_case(settings_of({electrons(1e20, 1000), deuterons(1e20, 1000)}));
  BatchOperator batch_operator{setup.plasma};
  Survey survey{batch_operator};
  GridLadder ladder{batch_operator, {true, true}};
  Batch batch;
  std::vector<BiMaxwellian> states;
  Footprints footprints;
};

TEST_F(Ladder, SurveyFindsTheStatesAskedFor)
{
  fill({700, 1200});
  const std::vector<Footprint> prints = to_host(footprints);
  for (std::size_t k = 0; k < states.size(); ++k) {
    const Footprint exact = make_footprint(states[k], setup.plasma.species[k % 2].mass);
    EXPECT_NEAR(prints[k].density / exact.density, 1, 1e-12);
    EXPECT_LT((prints[k].drift - exact.drift).norm(), 1e-12 * std::sqrt(exact.mean_square()));
    EXPECT_NEAR(prints[k].parallel_variance / exact.parallel_variance, 1, 1e-12);
    EXPECT_NEAR(prints[k].perpendicular_variance / exact.perpendicular_variance, 1, 1e-12);
  }
  EXPECT_NEAR(prints[0].grid_radius / std::sqrt(prints[0].parallel_variance), 5.5, 1e-10);
}

TEST_F(Ladder, MovesOnlyGridsThatNoLongerFitAndKeepsTheMoments)
{
  fill({1000, 1400, 800, 1200, 520, 1350});
  const std::vector<Moments> before = batch_operator.compute_moments(batch);
  const std::vector<double> untouched = to_host(batch.slice(0, 1).f);

  EXPECT_EQ(ladder.follow(batch, footprints), 4);
  EXPECT_THAT(to_host(batch.level), ElementsAre(0, 0, 0, 1, 0, -1, 0, 0, 0, -2, 0, 1));
  EXPECT_EQ(to_host(batch.slice(0, 1).f), untouched);
  const std::vector<Moments> after = batch_operator.compute_moments(batch);
  for (std::size_t k = 0; k < after.size(); ++k) {
    const double energy = before[k].energy(), mass = setup.plasma.species[k % 2].mass;
    EXPECT_NEAR(after[k].density / before[k].density, 1, 1e-13);
    EXPECT_NEAR(after[k].momentum, before[k].momentum,
                1e-13 * std::sqrt(2 * mass * before[k].density * energy));
    EXPECT_NEAR(after[k].parallel_energy, before[k].parallel_energy, 1e-13 * energy);
    EXPECT_NEAR(after[k].perpendicular_energy, before[k].perpendicular_energy, 1e-13 * energy);
  }

  survey.measure(footprints, batch);
  EXPECT_EQ(ladder.follow(batch, footprints), 0);
}

TEST_F(Ladder, MovedMaxwellianIsTheMaxwellianOfTheNewGrid)
{
  fill({1400, 800});
  ladder.follow(batch, footprints);
  const std::vector<double> moved = to_host(batch.f);
  batch_operator.initialize(batch, states);
  const std::vector<double> fresh = to_host(batch.f);
  const double peak = *std::max_element(fresh.begin(), fresh.end());
  for (std::size_t i = 0; i < fresh.size(); ++i)
    ASSERT_NEAR(moved[i], fresh[i], 0.005 * peak) << i;
}

TEST_F(Ladder, CheckFindsGridsThatCannotHoldTheirSpecies)
{
  fill({1000, 3000, 1300, 60});
  const GridCheck check(setup.plasma);
  EXPECT_THAT(check.find_faults(footprints), ElementsAre(1, 3));
  EXPECT_THAT(check.explain(footprints, 1, {true, false}),
              HasSubstr("species D: it needs a radius"));
  EXPECT_THAT(check.explain(footprints, 3, {true, false}), HasSubstr("D: the cells are too wide"));
}

std::vector<int> grids_of(const Settings &settings)
{
  std::vector<int> grids;
  for (const Species &species : make_q3_case(settings).plasma.species)
    grids.push_back(species.grid);
  return grids;
}

SpeciesSettings tungsten(const int charge, const double temperature)
{
  return {{std::string("W").append(std::to_string(charge)), 1e16, temperature, temperature},
          3.05e-25,
          1. * charge};
}

TEST(GridChoice, ChargeStatesShareAGridWhileTheyStayAlike)
{
  const SpeciesSettings e = electrons(1e20, 1000), d = deuterons(1e20, 1000);
  Settings warm = settings_of({e, tungsten(14, 860), d, tungsten(28, 720), tungsten(20, 500)});
  EXPECT_THAT(grids_of(warm), ElementsAre(0, 1, 2, 1, 3));
  warm.share_grids = false;
  EXPECT_THAT(grids_of(warm), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(grids_of(settings_of({e, d, tungsten(14, 10), tungsten(28, 10)})),
              ElementsAre(0, 1, 2, 3));
}

TEST(GridChoice, FixedGridsAreSharedByRadiusAndLevels)
{
  Settings settings = settings_of(
      {tungsten(1, 100), tungsten(2, 900), tungsten(3, 900), tungsten(4, 900), tungsten(5, 900)});
  for (int a = 0; a < 4; ++a) {
    settings.species[a].grid_radius = a == 3 ? 2e5 : 1e5;
    settings.species[a].grid_levels = a == 2 ? 2 : 3;
  }
  EXPECT_THAT(grids_of(settings), ElementsAre(0, 0, 1, 2, 3));
  EXPECT_THAT(find_movable_grids(make_q3_case(settings)), ElementsAre(false, false, false, true));
}

TEST(GridChoice, FixedGridKeepsItsRadiusBesideOneThatFollows)
{
  Settings settings =
      settings_of({electrons(1e20, 1000), deuterons(1e20, std::vector{10., 1e4})}, 2);
  settings.species[0].grid_radius = 8e7;
  const Case setup = make_q3_case(settings);
  BatchOperator batch_operator(setup.plasma);
  const std::vector<Footprint> prints =
      GridLadder(batch_operator, find_movable_grids(setup))
          .place(make_batch(setup.plasma, 2), settings.initial_states({0, 2}));
  for (std::size_t k = 0; k < prints.size(); k += 2) {
    EXPECT_EQ(prints[k].grid_radius, 8e7);
    EXPECT_NEAR(prints[k + 1].grid_radius / std::sqrt(prints[k + 1].parallel_variance), 5.4, 0.5);
  }
}
} // namespace
} // namespace Landau::Testing
