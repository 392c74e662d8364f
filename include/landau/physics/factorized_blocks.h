#pragma once

#include <landau/physics/species_blocks.h>
#include <landau/solvers/extensions.h>

namespace Landau
{
/// The exact inverse of a tile's species blocks, by a sparse direct solver.
class FactorizedBlocks
{
public:
  FactorizedBlocks(const Discretization &discretization, const DirectSolverMaker &make_solver);

  /// Blocks that were met lately keep their factors, as in steps of a linear equation.
  void reinit(const SpeciesBlocks &blocks, const Columns &columns);

  /// If some block is singular, all of dst is NaN, and the ladder goes on to its next solver.
  void vmult(Vector dst, ConstVector src, const Columns &columns);

private:
  struct Factors
  {
    std::shared_ptr<DirectSolver> solver;
    SparseMatrix<double> matrix = {};
    int n_vertices = 0;
    std::uint64_t fingerprint = 0;
    bool is_singular = false;
  };

  BlockPatterns patterns;
  int n_rows;
  /// By their last use, the present ones first.
  std::vector<Factors> recent;
  Workspace<double> work{"Landau::FactorizedBlocks::work"};
};
} // namespace Landau
