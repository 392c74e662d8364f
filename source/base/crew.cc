#include <landau/base/crew.h>

#include <atomic>

#if defined(KOKKOS_ENABLE_OPENMP) && !LANDAU_ON_GPU && KOKKOS_VERSION >= 40000
#define LANDAU_HAS_CREW
#endif

namespace Landau
{
int Crew::size()
{
#ifdef LANDAU_HAS_CREW
  if (!ExecutionScope::is_active() && !omp_in_parallel())
    return concurrency();
#endif
  return 1;
}

void Crew::share([[maybe_unused]] const int n_members, const int n_jobs,
                 const std::function<void(int, int)> &work)
{
#ifdef LANDAU_HAS_CREW
  if (n_members > 1) {
    while (std::ssize(instances) < n_members)
      instances.emplace_back(1);
    std::vector<std::exception_ptr> errors(n_members);
    std::atomic<int> next_job = 0;
    // Kokkos runs a member's kernels as nested regions of one thread.
    const int outer_levels = omp_get_max_active_levels();
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(n_members)
    {
      const int member = omp_get_thread_num();
      try {
        const ExecutionScope scope(instances[member]);
        for (int job = next_job++; job < n_jobs; job = next_job++)
          work(member, job);
      } catch (...) {
        errors[member] = std::current_exception();
        next_job = n_jobs;
      }
    }
    omp_set_max_active_levels(outer_levels);
    for (const std::exception_ptr &error : errors)
      if (error)
        std::rethrow_exception(error);
    return;
  }
#endif
  for (int job = 0; job < n_jobs; ++job)
    work(0, job);
}
} // namespace Landau
