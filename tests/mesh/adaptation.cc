#include <support/cases.h>
#include <support/measures.h>

#include <landau/mesh/velocity_grids.h>
#include <landau/simulation/cell_errors.h>
#include <landau/simulation/grid_transfer.h>
#include <landau/simulation/point_values.h>

#include <gtest/gtest.h>

namespace Landau::Testing
{
namespace
{
MeshTables random_mesh(const int dim, const unsigned seed)
{
  return make_refined_mesh(2, dim, [&](const Velocity &low, const double size) {
    const auto place = static_cast<unsigned>(
        (low + Velocity{{1, 1, 1}}) * Velocity{{64, 4096, 262144}} + 16 * size);
    return size > 0.1 && std::mt19937(seed + place)() % 8 == 0;
  });
}

Plasma deuterium(const MeshTables &mesh)
{
  return {{{"D", 3.3435837724e-27, 1, 0}}, {{mesh, 1.3e6}}};
}

TEST(Adaptation, TransferKeepsTheMomentsAndTheShape)
{
  for (const int dim : {2, 3})
    for (unsigned seed = 0; seed < 3; ++seed) {
      BatchOperator from(deuterium(random_mesh(dim, seed))),
          to(deuterium(random_mesh(dim, seed + 7)));
      ASSERT_NE(from.plasma().grids[0].mesh, to.plasma().grids[0].mesh);
      const Batch old =
          initial_batch(from, narrow_batch({{1e20, 900, 1200, 1e5, {dim == 3 ? -5e4 : 0, 0}}}, 3));
      const Batch batch = transfer_to_meshes(to, from, old);
      const std::vector<Moments> before = from.compute_moments(old),
                                 after = to.compute_moments(batch);
      for (int vertex = 0; vertex < 3; ++vertex)
        EXPECT_LT(moment_error(after[vertex], before[vertex], to.plasma().species[0].mass), 1e-13);
      const Velocity v = {{0.03, 0.05, 0.11}};
      EXPECT_NEAR(PointValues(to.plasma().mesh_of(0))(to_host(batch.f), v) /
                      PointValues(from.plasma().mesh_of(0))(to_host(old.f), v),
                  1, 0.1);
    }
}

std::vector<double> errors_of(const MeshTables &mesh, const BiMaxwellian &state)
{
  BatchOperator op(deuterium(mesh));
  const Batch batch = initial_batch(op, {state});
  Footprints footprints;
  Survey(op).measure(footprints, batch);
  return estimate_cell_errors(op.plasma(), 0, batch, footprints);
}

TEST(Adaptation, TheIndicatorFallsAtItsOrder)
{
  for (const auto &[dim, degree, n] : {std::array{2, 3, 16}, {3, 2, 6}}) {
    const auto largest = [&](const int cells) {
      return std::ranges::max(
          errors_of(make_velocity_mesh(degree, cells, 0, dim), {1e20, 2000, 2000}));
    };
    EXPECT_NEAR(std::log2(largest(n) / largest(2 * n)), degree + dim, 0.5);
  }
}

TEST(Adaptation, MeshesReachTheToleranceAndReturnToTheDefault)
{
  for (const int dim : {2, 3}) {
    const AdaptationControl control = {dim == 2 ? 2e-3 : 1e-2};
    MeshTables mesh = make_default_mesh(3, dim);
    const auto settle = [&](const BiMaxwellian &state, const AdaptationControl &control) {
      for (int round = 0; round < 8; ++round)
        if (const auto better =
                adapt_mesh(mesh, {{{errors_of(mesh, state)}}}, control, make_refined_mesh))
          mesh = *better;
        else
          return true;
      return false;
    };
    const BiMaxwellian beam = {1e20, 60, 60, 6e5};
    EXPECT_TRUE(settle(beam, control));
    EXPECT_LT(std::ranges::max(errors_of(mesh, beam)), control.tolerance);
    EXPECT_LT(std::ranges::min(mesh.cell_sizes), 0.1);
    EXPECT_TRUE(settle({1e20, 1200, 1200}, {0.5}));
    EXPECT_LT(3 * mesh.n_cells(), 4 * make_default_mesh(3, dim).n_cells());
  }
}

TEST(Adaptation, AMeshPreparesForTheMoveOfItsGrid)
{
  const MeshTables mesh = make_velocity_mesh(3, 16, 0);
  // The beam lies at z = 0.7, and at 0.35 once the scale has doubled.
  const std::vector<double> errors = errors_of(mesh, {1e20, 40, 40, 0.7 * 1.3e6});
  const auto better = adapt_mesh(mesh, {{{errors}, {errors, 2}}}, {}, make_refined_mesh);
  ASSERT_TRUE(better);
  EXPECT_LT(std::ranges::max(errors_of(*better, {1e20, 10, 10, 0.35 * 1.3e6})),
            2 * AdaptationControl().tolerance);
}

TEST(LargeMeshes, IterationsStayBoundedAsTheMeshRefines)
{
  for (const auto &[dim, degree, n] : {std::array{2, 3, 3}, {3, 2, 3}}) {
    const auto evaluations = [&](const int levels) {
      Plasma plasma = deuterium(make_velocity_mesh(degree, n, levels, dim));
      plasma.sum_tolerance = 1e-3;
      BatchStepper stepper(plasma, {1e-8, Rung::newton_krylov});
      const StepReport report =
          stepper.advance(initial_batch(stepper.get_operator(), {{1e20, 800, 1300}}), 1e-2);
      report.require_converged();
      return report.vertices[0].n_evaluations;
    };
    EXPECT_LE(evaluations(4), 1.25 * evaluations(1));
  }
}
} // namespace
} // namespace Landau::Testing
