// One Laplace functor in 3D across cells, or in 2V at Q3 across vertices.

#include "harness.h"

#include <support/cases.h>
#include <support/random.h>

#include <landau/matrix_free/batch_matrix_free.h>
#include <landau/matrix_free/operator.h>

#include <numeric>

namespace Landau::Benchmarks
{
struct Laplace
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = EvaluationFlags::gradients;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    phi->submit_gradient(phi->get_gradient(q), q);
  }
};

namespace
{
/// @p n_copies of @p mesh in the same place, with unknowns of their own.
MeshTables repeat(const MeshTables &mesh, const int n_copies)
{
  MeshTables all = {mesh.dim, mesh.degree};
  for (int copy = 0; copy < n_copies; ++copy, all.n_dofs += mesh.n_dofs) {
    for (const auto array : {&MeshTables::cell_origins, &MeshTables::cell_sizes})
      (all.*array).insert((all.*array).end(), (mesh.*array).begin(), (mesh.*array).end());
    for (const int entry : mesh.cell_dofs)
      all.cell_dofs.push_back(entry >= 0 ? entry + all.n_dofs : entry - all.constraints.n_rows());
    for (int row = 0; row < mesh.constraints.n_rows(); ++row) {
      mesh.for_each_unknown(-1 - row, [&](const int dof, const double weight) {
        all.constraints.add_term(dof + all.n_dofs, weight);
      });
      all.constraints.end_row();
    }
  }
  return all;
}

/// A shear, which keeps z and volumes.
std::function<MapSample(const Coordinates &)> deformation(const std::string &geometry)
{
  if (geometry == "cartesian")
    return {};
  require(geometry == "affine" || geometry == "curved",
          "The geometry is cartesian, affine or curved.");
  return [bend = geometry == "curved" ? 0.2 : 0.](const Coordinates &x) {
    return MapSample{{x[0] + 0.3 * x[1] + bend * x[1] * x[2], x[1] + 0.1 * x[2], x[2]},
                     {{{1, 0.3 + bend * x[2], bend * x[1]}, {0, 1, 0.1}, {0, 0, 1}}}};
  };
}

template <int degree>
Json across_cells(const MeshTables &mesh, const Json &options)
{
  if constexpr (degree < 8)
    if (mesh.degree > degree)
      return across_cells<degree + 1>(mesh, options);

  SpaceTables space(mesh, 1, gauss_rule(degree + 1), deformation(options["geometry"]));
  const Stopwatch setup;
  const auto data = std::make_shared<MatrixFree<3, degree>>();
  data->reinit(space);
  const double setup_seconds = setup.seconds();
  Operator<MatrixFree<3, degree>, Laplace> laplace;
  laplace.initialize(data);

  std::vector<double> z(space.n_dofs);
  const std::vector<double> nodes = gauss_lobatto_points(degree + 1);
  for (int k = 0; k < mesh.n_points(); ++k) {
    const int last = 3 * (k / mesh.dofs_per_cell()) + 2;
    z[space.cells.dofs[k]] = mesh.cell_origins[last] +
                             mesh.cell_sizes[last] * nodes[k / power(degree + 1, 2) % (degree + 1)];
  }
  for (const int dof : space.constrained_dofs)
    z[dof] = 0;
  DeviceView<double *> src = to_device("Landau::benchmark", z), dst;
  laplace.initialize_dof_vector(dst);
  const double seconds = median_seconds([&] { laplace.vmult(dst, src); });

  // The same cells without constraints, taking turns so that both meet the same noise.
  std::vector<double> ratios;
  if (options["hanging_cost"]) {
    space.constrained_dofs = {};
    space.constraints = {};
    const auto unconstrained = std::make_shared<MatrixFree<3, degree>>();
    unconstrained->reinit(space);
    Operator<MatrixFree<3, degree>, Laplace> other;
    other.initialize(unconstrained);
    DeviceView<double *> image;
    other.initialize_dof_vector(image);
    const auto time = [&](const auto &op) {
      const Stopwatch stopwatch;
      op.vmult(image, src);
      Kokkos::fence();
      return stopwatch.seconds();
    };
    while (ratios.size() < 101)
      ratios.push_back(time(laplace) / time(other));
    std::ranges::sort(ratios);
  }

  // An index and perhaps ten numbers for each point, a read of src, and a write and an update of
  // dst.
  const double bytes =
      (options["geometry"] == "curved" ? 84. : 4.) * mesh.n_points() + 32. * space.n_dofs;
  // 12 even-odd sweeps for each cell.
  const int n = degree + 1, line_flops = n * n + n - 2 * (n % 2);
  return {{"degree", degree},
          {"unknowns", mesh.n_dofs},
          {"gdofs", 1e-9 * mesh.n_dofs / seconds},
          {"sweep_gflops", 12e-9 * n * n * line_flops * mesh.n_cells() / seconds},
          {"gigabytes_per_second", 1e-9 * bytes / seconds},
          {"hanging_cost", ratios.empty() ? Json() : Json(ratios[50] - 1)},
          {"setup_seconds", setup_seconds},
          {"volume", std::inner_product(z.begin(), z.end(), to_host(dst).begin(), 0.) /
                         options["copies"].get<int>()}};
}

Json measure(const Json &options)
{
  const MeshTables mesh = read_mesh_file(options["mesh"].get<std::string>());
  const int n_copies = options["copies"];
  if (mesh.dim == 3)
    return across_cells<2>(repeat(mesh, n_copies), options);

  const Columns columns = Columns::for_vertices(n_copies);
  const Testing::RandomRows src(mesh.n_dofs, columns, 1), dst(mesh.n_dofs, columns, 2);
  const BatchMatrixFree matrix_free(mesh);
  const double seconds = median_seconds([&] {
    for (int i = 0; i < 10; ++i)
      matrix_free.cell_loop<2, 3>(Product<Laplace>(), src.rows, dst.rows, columns);
  });
  return {{"unknowns", mesh.n_dofs * n_copies}, {"gdofs", 1e-8 * mesh.n_dofs * n_copies / seconds}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv,
                                 {{"mesh", LANDAU_SOURCE_DIR "/tests/data/graded_q3_l3.h5"},
                                  {"copies", 1},
                                  {"geometry", "cartesian"},
                                  {"hanging_cost", false}},
                                 Landau::Benchmarks::measure);
}
