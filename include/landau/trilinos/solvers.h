#pragma once

#include <landau/solvers/extensions.h>

#include <mpi.h>

namespace Landau::Trilinos
{
/// Amesos2's sparse LU, KLU2, for a matrix of this rank. It keeps its ordering while the pattern
/// stays.
std::shared_ptr<DirectSolver> make_amesos_solver();

/// Belos's flexible GMRES, for a system that the ranks of @p communicator share.
std::shared_ptr<FlexibleKrylovSolver> make_belos_solver(MPI_Comm communicator = MPI_COMM_SELF);
} // namespace Landau::Trilinos
