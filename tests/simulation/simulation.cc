#include "sample_cases.h"

#include <landau/simulation/checkpoint.h>
#include <landau/simulation/simulation.h>

#include <gmock/gmock.h>

#include <unistd.h>

#include <fstream>

namespace Landau::Testing
{
namespace
{
namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string contents(const fs::path &path)
{
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<double> read_f(const fs::path &path)
{
  return Hdf5File(path, Hdf5File::Mode::read).open_group("state").read_array<double>("f");
}

/// Three vertices on default grids, whose hot electrons heat the deuterons.
class WholeRun : public testing::Test
{
protected:
  WholeRun()
  {
    settings.output.directory = directory.string();
    settings.time = {2e-3, 1e-4};
  }

  void TearDown() override { fs::remove_all(directory); }

  Summary run() { return Simulation(make_q3_case(settings), log).run(); }

  fs::path directory = fs::temp_directory_path() / ("landau-run-" + std::to_string(getpid()));
  Settings settings =
      settings_of({electrons(1e20, std::vector{300., 400., 500.}), deuterons(1e20, 100)}, 3);
  std::ostringstream log;
};

TEST_F(WholeRun, WritesALedgerForATermOfTheCaller)
{
  settings.time.end = 1e-4;
  Simulation simulation(make_q3_case(settings), log);
  simulation.add_term(make_loss(0, 10.));
  simulation.run();
  // n (1 − exp(−ν t)) = 9.9950e16
  EXPECT_THAT(contents(directory / "ledger.csv"),
              testing::ContainsRegex(",2,e,terms,-9.99(49|50)"));
}

TEST_F(WholeRun, MeetsTheBalancesWithAFieldAndMovingGrids)
{
  settings.electric_field = std::vector{0., 0.5, -0.5};
  const Summary summary = run();
  EXPECT_EQ(summary.n_steps, 20);
  EXPECT_EQ(summary.n_solved[0] + summary.n_solved[1] + summary.n_solved[2], 60);
  EXPECT_GE(summary.n_grid_moves, 3);
  EXPECT_LT(summary.errors.density, 1e-13);
  EXPECT_LT(summary.errors.momentum, 1e-13);
  EXPECT_LT(summary.errors.energy, 1e-13);
}

TEST_F(WholeRun, ContinuesFromItsLastCheckpointOnTheWay)
{
  settings.time.step.reset();
  settings.time.end = 2e-5;
  const int n_steps = run().n_steps;
  const std::vector<double> expected = read_f(directory / "checkpoint.h5");

  settings.output.checkpoint = false;
  settings.output.checkpoint_interval = n_steps - 10;
  run();
  const fs::path checkpoint = directory / "checkpoint.h5";
  Case setup = Checkpoint::read_case(checkpoint);
  setup.settings.output.checkpoint = true;
  EXPECT_EQ(Simulation(setup, log, checkpoint).run().n_steps, 10);
  EXPECT_EQ(read_f(checkpoint), expected);
}

TEST_F(WholeRun, StopsAtAnUnconvergedStepAndKeepsTheOtherVertices)
{
  settings.electric_field = std::vector{0., 1e300, 0.};
  EXPECT_THAT([&] { run(); }, ThrowsMessage<Error>(HasSubstr("at vertex 1 the solver")));
  EXPECT_THAT(contents(directory / "moments.csv"),
              AllOf(HasSubstr("e-04,0,D,"), Not(HasSubstr("e-04,1,")), HasSubstr("e-03,2,e,")));
  EXPECT_THAT(contents(directory / "summary.json"), HasSubstr("stopped"));

  const fs::path stopped = directory / "stopped.h5";
  EXPECT_THAT([&] { Simulation(Checkpoint::read_case(stopped), log, stopped); },
              ThrowsMessage<Error>(HasSubstr("vertex 1 was not accepted")));
}

TEST_F(WholeRun, StopsWhenAStepOutrunsAGrid)
{
  settings.species[1] = deuterons(1e20, std::vector{300., 400., 40.});
  settings.time = {1e-2, 1e-2};
  EXPECT_THAT([&] { run(); }, ThrowsMessage<Error>(HasSubstr("at vertex 2 the grid")));
}

TEST_F(WholeRun, StopsWhenRunawaysReachTheEdge)
{
  settings.electric_field = std::vector{0., 0., 150.};
  settings.species[0].grid_radius = 5e7;
  settings.time.step.reset();
  EXPECT_THAT([&] { run(); }, ThrowsMessage<Error>(AllOf(HasSubstr("at vertex 2"),
                                                         HasSubstr("cannot hold species e"))));
}

TEST_F(WholeRun, RefusesABeamThatIsTooNarrowForItsGrid)
{
  settings.species[1].drift = std::vector{0., 1e6, 0.};
  EXPECT_THAT([&] { run(); }, ThrowsMessage<Error>(AllOf(HasSubstr("At vertex 1"),
                                                         HasSubstr("species D: the cells"))));
  EXPECT_FALSE(fs::exists(directory));
}

TEST_F(WholeRun, RefusesSettingsWithANan)
{
  settings.species[0].density = std::vector{1e20, 1e20, std::nan("")};
  EXPECT_THAT([&] { run(); },
              ThrowsMessage<Error>(HasSubstr("density of species e is nan at vertex 2")));
}

TEST(ConservationMonitor, SeesTheDefectOfEachBalance)
{
  Plasma plasma;
  plasma.species = {{"x", 2, 1}};
  const auto upload = [](const Footprint &print) {
    auto prints = allocate<Footprint **>("Landau::test", 1, 1);
    copy_to_device(prints.data(), &print, 1);
    return prints;
  };
  // Density 4 to 5, momentum 0 to 10 of which the field gives 5, energy 12 to 20 with 5 likewise.
  const auto ledger = make_ledger(plasma, 1);
  const std::array gains = {0., 0., 0., 5., 5.};
  copy_to_device(ledger.data() + ledger_entry(0, Account::field), gains.data(), gains.size());
  ConservationMonitor monitor(plasma);
  monitor.record(upload({.totals = {4, {}, 12}}), upload({.totals = {5, {{0, 0, 10}}, 20}}),
                 make_ledger(plasma, 1), ledger);
  EXPECT_NEAR(monitor.errors().density, 1. / 5, 1e-15);
  EXPECT_NEAR(monitor.errors().momentum, 5. / 25, 1e-15);
  EXPECT_NEAR(monitor.errors().energy, 3. / 25, 1e-15);
}
} // namespace
} // namespace Landau::Testing
