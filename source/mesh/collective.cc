#include <landau/base/error.h>
#include <landau/mesh/collective.h>

namespace Landau
{
void on_all_ranks(const MPI_Comm communicator, const std::function<void()> &work)
{
  std::string refusal;
  try {
    work();
  } catch (const Error &error) {
    refusal = error.what();
  }
  namespace MPI = dealii::Utilities::MPI;
  const unsigned n_ranks = MPI::n_mpi_processes(communicator);
  const unsigned first =
      MPI::min(refusal.empty() ? n_ranks : MPI::this_mpi_process(communicator), communicator);
  if (first < n_ranks)
    fail(MPI::broadcast(communicator, refusal, first));
}
} // namespace Landau
