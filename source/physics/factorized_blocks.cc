#include <landau/physics/factorized_blocks.h>

namespace Landau
{
FactorizedBlocks::FactorizedBlocks(const Discretization &discretization,
                                   const DirectSolverMaker &make_solver)
    : patterns(discretization), n_rows(discretization.blocks.n_rows)
{
  // An extrapolated step has two lengths, of which one stays when it is halved or doubled.
  const bool is_linear = discretization.plasma.collisions == Collisions::test_particle;
  for (int k = 0; k < (is_linear ? 3 : 1); ++k)
    recent.push_back({make_solver()});
}

void FactorizedBlocks::reinit(const SpeciesBlocks &blocks, const Columns &columns)
{
  // Other blocks with the same hash would get a worse preconditioner, and no wrong answer.
  const std::uint64_t fingerprint = blocks.fingerprint();
  const auto fits = [&](const Factors &factors) {
    return factors.n_vertices == columns.n_vertices && factors.fingerprint == fingerprint;
  };
  const auto chosen = std::find_if(recent.begin(), recent.end() - 1, fits);
  std::rotate(recent.begin(), chosen, chosen + 1);
  Factors &factors = recent[0];
  if (fits(factors))
    return;
  if (std::exchange(factors.n_vertices, columns.n_vertices) != columns.n_vertices)
    factors.matrix = SparseMatrix<double>(patterns.repeated(columns.n_vertices));
  blocks.assemble(factors.matrix.values, patterns, TileAddress::of_tile(columns), work);
  factors.fingerprint = fingerprint;
  factors.is_singular = false;
  try {
    factors.solver->factorize(factors.matrix);
  } catch (const Error &) {
    factors.is_singular = true;
  }
}

void FactorizedBlocks::vmult(const Vector dst, const ConstVector src, const Columns &columns)
{
  const Factors &factors = recent[0];
  if (factors.is_singular)
    return assign(dst, n_rows, columns, src, NAN);
  const int size = n_rows * factors.n_vertices, n = n_rows;
  const DeviceView<double *> b(work.reserve(2 * size), size), x(b.data() + size, size);
  for_each_index(
      "Landau::FactorizedBlocks::gather", size,
      KOKKOS_LAMBDA(const int k) { b[k] = k / n < columns.count ? src(k % n, k / n) : 0; });
  factors.solver->solve(x, b);
  for_each_index(
      "Landau::FactorizedBlocks::scatter", n * columns.count, KOKKOS_LAMBDA(const int k) {
        dst(k % n, k / n) = x[std::min(k / n, size / n - 1) * n + k % n];
      });
}
} // namespace Landau
