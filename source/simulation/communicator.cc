#include <landau/base/config.h>
#include <landau/simulation/communicator.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#if LANDAU_WITH_MPI
#include <mpi.h>
#endif

namespace Landau
{
Communicator::Communicator()
{
#if LANDAU_WITH_MPI
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started != 0) {
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
  }
#endif
}

VertexRange Communicator::share(const int n_vertices) const
{
  const auto start_of = [&](const int rank) {
    return rank * (n_vertices / n_ranks) + std::min(rank, n_vertices % n_ranks);
  };
  return {start_of(my_rank), start_of(my_rank + 1)};
}

double Communicator::max(double value) const
{
  maximize({&value, 1});
  return value;
}

void Communicator::maximize([[maybe_unused]] const std::span<double> values) const
{
#if LANDAU_WITH_MPI
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
#endif
}

double Communicator::sum(double value) const
{
#if LANDAU_WITH_MPI
  if (n_ranks > 1)
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
  return value;
}

double Communicator::sum_on_machine(double value) const
{
#if LANDAU_WITH_MPI
  if (n_ranks > 1) {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, machine);
    MPI_Comm_free(&machine);
  }
#endif
  return value;
}

std::string Communicator::first_of(std::string text) const
{
  const int owner = -static_cast<int>(max(text.empty() ? -n_ranks : -my_rank));
#if LANDAU_WITH_MPI
  if (n_ranks > 1 && owner < n_ranks) {
    int length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, owner, MPI_COMM_WORLD);
    text.resize(length);
    MPI_Bcast(text.data(), length, MPI_CHAR, owner, MPI_COMM_WORLD);
  }
#endif
  return owner < n_ranks ? text : "";
}

void Communicator::together(const Work &work) const
{
  std::string message;
  try {
    work();
  } catch (const std::exception &error) {
    message = *error.what() != 0 ? error.what() : "An exception had no message.";
  }
  message = first_of(message);
  if (!message.empty())
    throw CollectiveError(message);
}

void Communicator::on_root(const Work &work) const
{
  together([&] {
    if (is_root())
      work();
  });
}

void Communicator::in_turn(const Work &work) const
{
  for (int turn = 0; turn < n_ranks; ++turn)
    together([&] {
      if (turn == my_rank)
        work();
    });
}

void Communicator::abort_others() const
{
#if LANDAU_WITH_MPI
  if (n_ranks > 1)
    MPI_Abort(MPI_COMM_WORLD, 1);
#endif
}

void skip_mpi_daemon()
{
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
}

MpiGuard::MpiGuard([[maybe_unused]] int &argc, [[maybe_unused]] char **&argv)
{
#if LANDAU_WITH_MPI
  skip_mpi_daemon();
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
#endif
}

MpiGuard::~MpiGuard()
{
#if LANDAU_WITH_MPI
  MPI_Finalize();
#endif
}
} // namespace Landau
