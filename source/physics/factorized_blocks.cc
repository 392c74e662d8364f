#include <landau/physics/factorized_blocks.h>

namespace Landau
{
FactorizedBlocks::FactorizedBlocks(const Discretization &discretization,
                                   std::shared_ptr<DirectSolver> solver)
    : patterns(discretization), solver(std::move(solver)), n_rows(discretization.blocks.n_rows)
{
}

void FactorizedBlocks::reinit(const SpeciesBlocks &blocks, const Columns &columns)
{
  const bool is_unchanged = blocks.exchange_copy(coefficients);
  if (std::exchange(n_vertices, columns.n_vertices) != columns.n_vertices)
    matrix = SparseMatrix<double>(patterns.repeated(n_vertices));
  else if (is_unchanged && solver->holds(matrix))
    return;
  blocks.assemble(matrix.values, patterns, TileAddress::of_tile(columns), work);
  is_singular = false;
  try {
    solver->factorize(matrix);
  } catch (const Error &) {
    is_singular = true;
  }
}

void FactorizedBlocks::vmult(const Vector dst, const ConstVector src, const Columns &columns)
{
  if (is_singular)
    return assign(dst, n_rows, columns, src, NAN);
  const int size = n_rows * n_vertices, n = n_rows;
  const DeviceView<double *> b(work.reserve(2 * size), size), x(b.data() + size, size);
  for_each_index(
      "Landau::FactorizedBlocks::gather", size,
      KOKKOS_LAMBDA(const int k) { b[k] = k / n < columns.count ? src(k % n, k / n) : 0; });
  solver->solve(x, b);
  for_each_index(
      "Landau::FactorizedBlocks::scatter", n * columns.count, KOKKOS_LAMBDA(const int k) {
        dst(k % n, k / n) = x[std::min(k / n, size / n - 1) * n + k % n];
      });
}
} // namespace Landau
