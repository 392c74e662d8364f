#pragma once

#include <landau/base/error.h>
#include <landau/simulation/settings.h>

#include <functional>

namespace Landau
{
/// An Error that all ranks throw together, so that none is left waiting.
class CollectiveError : public Error
{
public:
  using Error::Error;
};

/// The processes that share a run: MPI's world if MPI has been started, and else this one alone.
///
/// All ranks call the same functions in the same order.
class Communicator
{
public:
  using Work = std::function<void()>;

  Communicator();

  int rank() const { return my_rank; }
  int size() const { return n_ranks; }
  bool is_root() const { return my_rank == 0; }

  /// This rank's part of the vertices, which may be empty. The root has vertex 0.
  VertexRange share(int n_vertices) const;

  double max(double value) const;
  /// Replaces each value by its maximum over the ranks.
  void maximize(std::span<double> values) const;
  double sum(double value) const;
  /// Over the ranks that share memory with this one.
  double sum_on_machine(double value) const;

  /// The @p text of the first rank on which it is not empty.
  std::string first_of(std::string text) const;

  /// Runs @p work on all ranks. If it throws on any, all throw a CollectiveError with the message
  /// of the lowest such rank.
  void together(const Work &work) const;

  /// Likewise, on the root only.
  void on_root(const Work &work) const;

  /// Likewise, on one rank after the other: this is how they write to one file.
  void in_turn(const Work &work) const;

  /// Ends all processes after an error that the others know nothing of. Alone, it returns.
  void abort_others() const;

private:
  int my_rank = 0;
  int n_ranks = 1;
};

/// Call before MPI starts. Without mpirun, Open MPI would launch a daemon, which takes a quarter of
/// a second and needs ssh to be installed.
void skip_mpi_daemon();

/// Keeps MPI running for its lifetime, in a build that has it.
class MpiGuard
{
public:
  MpiGuard(int &argc, char **&argv);
  MpiGuard(const MpiGuard &) = delete;
  MpiGuard &operator=(const MpiGuard &) = delete;
  ~MpiGuard();
};
} // namespace Landau
