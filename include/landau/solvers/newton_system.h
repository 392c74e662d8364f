#pragma once

#include <landau/solvers/extensions.h>
#include <landau/solvers/lockstep_space.h>

namespace Landau
{
/// The linear systems J z = r of one Newton iteration on a tile.
class NewtonSystem
{
public:
  /// For each vertex.
  struct Outcome
  {
    SystemScalars n_products;
    /// A solve that did not even halve its residual says nothing about the error, however small its
    /// step. This is why, or else Status::running.
    SystemScalars failure;
  };

  /// Linearizes at the problem's last residual, with the norm of LockstepSpace::reinit().
  NewtonSystem(NonlinearProblem &problem, ConstVector block_weights, const Columns &columns,
               LockstepSpace &space);

  /// By flexible GMRES for each vertex.
  Outcome solve(Vector z, Vector r) const;

  /// By another library's method, for all vertices together.
  Outcome solve(Vector z, Vector r, FlexibleKrylovSolver &solver) const;

private:
  NonlinearProblem &problem;
  ConstVector block_weights;
  Columns columns;
  LockstepSpace &space;
};
} // namespace Landau
