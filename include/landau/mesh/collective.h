#pragma once

#include <deal.II/base/mpi.h>

#include <functional>

namespace Landau
{
/// Runs @p work, which must not communicate. If it throws an Error on some rank, all ranks throw
/// it, so that none is left waiting.
void on_all_ranks(MPI_Comm communicator, const std::function<void()> &work);
} // namespace Landau
