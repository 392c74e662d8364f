// Conjugate gradients on Q2 elasticity, with Jacobi's and the point-block preconditioner.

#include "harness.h"

#include <support/cases.h>
#include <support/elasticity.h>
#include <support/random.h>

namespace Landau::Benchmarks
{
namespace
{
Json measure(const Json &options)
{
  const auto data = std::make_shared<MatrixFree<3, 2, 3, 3>>();
  data->reinit(read_mesh_file(options["mesh"].get<std::string>()));
  Operator<MatrixFree<3, 2, 3, 3>, Testing::Elasticity> op;
  op.initialize(data);
  const std::vector<double> rhs = Testing::random_values(data->get().n_dofs, 1);

  PointBlockJacobi<> blocks;
  blocks.initialize(op);
  Json figures = {{"rows", rhs.size()},
                  {"update_seconds", median_seconds([&] { blocks.update(op); })}};
  for (const auto &[name, preconditioner] :
       {std::pair("jacobi", Testing::make_jacobi(op)), std::pair("point_block", blocks)}) {
    const Stopwatch stopwatch;
    const int n_iterations = Testing::count_cg_iterations(op, preconditioner, rhs);
    figures[name] = {{"iterations", n_iterations}, {"seconds", stopwatch.seconds()}};
  }
  return figures;
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv, {{"mesh", LANDAU_SOURCE_DIR "/tests/data/cube_q2.h5"}},
                                 Landau::Benchmarks::measure);
}
