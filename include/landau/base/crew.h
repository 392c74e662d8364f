#pragma once

#include <landau/base/kokkos.h>

#include <functional>

namespace Landau
{
/// The threads of OpenMP at separate jobs, each with an execution space instance of its own. Unlike
/// threads within one kernel, they share no cache line and do not wait for each other.
class Crew
{
public:
  /// The members that can work at once: one without OpenMP, or within an ExecutionScope.
  static int size();

  /// Calls work(member, job) for each job, with @p n_members members: 1 or size(). Throws what a
  /// job threw.
  void share(int n_members, int n_jobs, const std::function<void(int member, int job)> &work);

private:
  std::vector<ExecutionSpace> instances;
};
} // namespace Landau
