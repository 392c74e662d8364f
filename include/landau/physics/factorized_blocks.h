#pragma once

#include <landau/physics/species_blocks.h>
#include <landau/solvers/extensions.h>

namespace Landau
{
/// The exact inverse of a tile's species blocks, by a sparse direct solver.
class FactorizedBlocks
{
public:
  FactorizedBlocks(const Discretization &discretization, std::shared_ptr<DirectSolver> solver);

  /// The factors stay if the blocks are the same, as in equal steps of a linear equation.
  void reinit(const SpeciesBlocks &blocks, const Columns &columns);

  /// If some block is singular, all of dst is NaN, and the ladder goes on to its next solver.
  void vmult(Vector dst, ConstVector src, const Columns &columns);

private:
  BlockPatterns patterns;
  std::shared_ptr<DirectSolver> solver;
  int n_rows, n_vertices = 0;
  bool is_singular = false;
  SparseMatrix<double> matrix;
  DeviceView<double *> coefficients;
  Workspace<double> work{"Landau::FactorizedBlocks::work"};
};
} // namespace Landau
