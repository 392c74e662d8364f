#pragma once

#include <landau/solvers/nonlinear_problem.h>

#include <functional>

namespace Landau
{
/// The iteration x ← x − z(x) with Anderson acceleration, for each vertex of a tile apart.
///
/// A vertex stops once the estimated relative error of each block is within the tolerance, and its
/// x then stays as it is. Vertices at the end of the tile that have stopped cost nothing, so the
/// hardest should come first.
class AndersonIteration
{
public:
  static constexpr int max_depth = 8;

  struct Control
  {
    double tolerance;
    int max_iterations;
    /// Earlier steps that are mixed in. With 0 the iteration is plain, as Newton's method needs.
    int depth;
  };

  /// Computes z(x) for the given columns.
  using Correction = std::function<void(Vector z, ConstVector x, const Columns &columns)>;

  /// Iterates on the vertices whose @p status is Status::running, and counts in @p n_iterations.
  void solve(const Correction &correction, const Blocks &blocks, Vector x, Rows<int> status,
             Rows<int> n_iterations, Columns columns, const Control &control);

private:
  Workspace<double> vectors{"Landau::AndersonIteration::vectors"};
  Workspace<float> history{"Landau::AndersonIteration::history"};
};
} // namespace Landau
