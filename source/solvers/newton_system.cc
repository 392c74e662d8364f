#include <landau/solvers/krylov.h>
#include <landau/solvers/newton_system.h>

namespace Landau
{
namespace
{
constexpr KrylovControl control = {
    .tolerance = 1e-3, .max_iterations = 60, .restart = 20, .verify = false};

/// dst = src × the weight of its entry, or src over it. An entry without weight is zero.
void rescale(const Vector dst, const ConstVector src, const ConstVector weights, const bool divide,
             const int n_rows)
{
  for_each_index(
      "Landau::NewtonSystem::rescale", n_rows * dst.stride, KOKKOS_LAMBDA(const int k) {
        const double weight = weights.data[k];
        dst.data[k] = weight == 0 ? 0 : divide ? src.data[k] / weight : src.data[k] * weight;
      });
}

/// The weights with which the plain norm is that of the space, over the vertex's entry of @p norms.
void fill_weights(const Vector weights, const Blocks blocks, const ConstVector block_weights,
                  const double *norms, const Columns columns)
{
  for_each_index(
      "Landau::NewtonSystem::fill_weights", blocks.n_blocks * columns.stride,
      KOKKOS_LAMBDA(const int k) {
        const int block = k / columns.stride, vertex = k % columns.stride;
        const bool is_solved = vertex < columns.count && norms[vertex] > 0 && norms[vertex] < 1e300;
        for (int i = blocks.starts[block]; i < blocks.starts[block + 1]; ++i)
          weights(i, vertex) =
              is_solved
                  ? std::sqrt(block_weights(block, vertex) / blocks.row_weights[i]) / norms[vertex]
                  : 0;
      });
}
} // namespace

NewtonSystem::NewtonSystem(NonlinearProblem &problem, const ConstVector block_weights,
                           const Columns &columns, LockstepSpace &space)
    : problem(problem), block_weights(block_weights), columns(columns), space(space)
{
  problem.update_preconditioner(columns);
  space.reinit(problem.blocks(), block_weights, columns,
               n_work_vectors(KrylovMethod::fgmres, control.restart));
}

NewtonSystem::Outcome NewtonSystem::solve(const Vector z, const Vector r) const
{
  KrylovMonitor monitor(space, control);
  solve_krylov(KrylovMethod::fgmres, monitor,
               TileMap{[&](Vector dst, Vector src) { problem.apply_jacobian(dst, src, columns); }},
               TileMap{[&](Vector dst, Vector src) { problem.precondition(dst, src, columns); }}, z,
               r);
  return {monitor.n_iterations, select(monitor.residual <= monitor.rhs_norm * 0.5,
                                       space.constant(code(Status::running)), monitor.status)};
}

// Each vertex's residual is scaled to the norm 1, so that the one tolerance bounds them all.
NewtonSystem::Outcome NewtonSystem::solve(const Vector z, const Vector r,
                                          FlexibleKrylovSolver &solver) const
{
  const int n_rows = problem.blocks().n_rows;
  const Vector weights = space.work(0), rhs = space.work(1), work = space.work(2);
  const SystemScalars norms = square_root(space.inner(r, r));
  fill_weights(weights, problem.blocks(), block_weights,
               to_device("Landau::NewtonSystem::norms", norms.values).data(), columns);
  rescale(rhs, r, weights, false, n_rows);

  const auto flat = [&](const Vector v) {
    return DeviceView<double *>(v.data, std::size_t{1} * n_rows * v.stride);
  };
  KrylovControl together = control;
  together.tolerance /= std::sqrt(columns.count);
  const int n_iterations = solver.solve(
      [&](const auto &dst, const auto &src) {
        problem.apply_jacobian(work, {src.data(), work.stride}, columns);
        rescale({dst.data(), work.stride}, work, weights, false, n_rows);
      },
      [&](const auto &dst, const auto &src) {
        rescale(work, {src.data(), work.stride}, weights, true, n_rows);
        assign({dst.data(), work.stride}, n_rows, {work.stride, work.stride});
        problem.precondition({dst.data(), work.stride}, work, columns);
      },
      flat(z), flat(rhs), together);

  problem.apply_jacobian(work, z, columns);
  space.update(work, space.constant(-1), space.constant(1), r);
  return {space.constant(n_iterations + 1),
          select(square_root(space.inner(work, work)) <= norms * 0.5,
                 space.constant(code(Status::running)),
                 select(norms < 1e300, space.constant(code(Status::iteration_limit)),
                        space.constant(code(Status::not_finite))))};
}
} // namespace Landau
