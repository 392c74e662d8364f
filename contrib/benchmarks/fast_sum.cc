// One evaluation of the collision operator on a large uniform grid, beside the direct sum.

#include "harness.h"

#include <support/cases.h>
#include <support/measures.h>
#include <support/uniform_mesh.h>

#include <sys/resource.h>

namespace Landau::Benchmarks
{
namespace
{
Json measure(const Json &options)
{
  Stopwatch stopwatch;
  Testing::ReferenceCase setup = Testing::read_case("pair");
  setup.plasma.sum_tolerance = options["tolerance"].get<double>();
  setup.plasma.species.resize(options["species"]);
  setup.plasma.grids.resize(options["species"]);
  setup.states.resize(options["species"]);
  for (VelocityGrid &grid : setup.plasma.grids)
    grid.mesh =
        Testing::uniform_mesh(options["dimension"], options["degree"], options["radial_cells"]);
  BatchOperator op(setup.plasma);
  const Batch batch =
      Testing::initial_batch(op, Testing::narrow_batch(setup.states, options["vertices"]));
  const Batch result = make_batch(setup.plasma, batch.n_vertices());
  op.prepare(batch);
  const double setup_seconds = stopwatch.lap();

  const double seconds = median_seconds([&] { op.evaluate(result.f, batch); }, 1);
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return {{"points", setup.plasma.n_species() * setup.plasma.mesh_of(0).n_points()},
          {"seconds", seconds},
          {"setup_seconds", setup_seconds},
          {"peak_host_kilobytes", usage.ru_maxrss}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv,
                                 {{"dimension", 3},
                                  {"degree", 3},
                                  {"radial_cells", 10},
                                  {"species", 2},
                                  {"vertices", 1},
                                  {"tolerance", 1e-6}},
                                 Landau::Benchmarks::measure);
}
