#pragma once

#include <landau/base/pack_team.h>

namespace Landau
{
/// The work vectors of one team. The first ones are in a GPU's scratch memory, as far as they fit.
/// The others spill to global memory, which a CPU reuses from pack to pack so that it stays in
/// cache.
struct TeamWork
{
  LANDAU_INLINE Lanes<double> operator[](const int i) const
  {
    return {i < n_near ? near + i * size : far + (i - n_near) * size, width};
  }

  double *near, *far;
  int n_near, width;
  /// Entries in a vector.
  std::ptrdiff_t size;
};

struct WorkShape
{
  int n_packs, n_tasks;
  int n_vectors, n_rows;
  /// How many GPU workers a system can keep busy.
  int n_workers;
};

/// Runs functor(team, work) like for_each_pack(), for any kind of team. On a GPU the fewer
/// @p max_threads a team has, the more registers each gets.
template <class Team, int max_threads = 128, class Functor>
void for_each_team(const char *label, const WorkShape &shape, Workspace<double> &spill,
                   const Functor &functor)
{
  const int n_tasks = shape.n_tasks,
            split = split_of_packs(Team::full_width, shape.n_packs * n_tasks);
  const int n_teams = (shape.n_packs << split) * n_tasks, width = Team::full_width >> split;
  if (n_teams == 0)
    return;
  constexpr std::ptrdiff_t max_near_entries = on_gpu ? 5'000 : 0, max_far_entries = 1 << 27;
  TeamWork all = {nullptr, nullptr, 0, width,
                  std::ptrdiff_t{std::max(packs_for<Team>(shape.n_rows), 1)} * width};
  all.n_near = std::min<std::ptrdiff_t>(shape.n_vectors, max_near_entries / all.size);
  const std::ptrdiff_t n_far = (shape.n_vectors - all.n_near) * all.size;
  const int n_slots = std::clamp<std::ptrdiff_t>(
      on_gpu ? max_far_entries / (n_far + 1) : concurrency(), 1, n_teams);
  all.far = spill.reserve(n_slots * n_far);

#if LANDAU_ON_GPU
  // With two teams on a multiprocessor no register spills, and their matrices stay in cache.
  const int n_threads = std::clamp(round_up(shape.n_workers * width, 32), 32, max_threads);
  launch_teams<max_threads, 2>(
      label, n_slots, n_threads, n_threads + all.n_near * all.size,
      KOKKOS_LAMBDA(const TeamMember &member, double *scratch) {
        const int lane = member.team_rank() % width;
        TeamWork work = all;
        work.near = scratch + n_threads + lane;
        work.far += member.league_rank() * n_far + lane;
        for (int index = member.league_rank(); index < n_teams; index += n_slots) {
          functor(
              Team(member, scratch, n_threads, Team::full_width > 1 ? split : 0, index, n_tasks),
              work);
          member.team_barrier();
        }
      });
#else
  for_each_index(label, n_slots, [=](const int slot) {
    TeamWork work = all;
    work.far += slot * n_far;
    for (int index = slot; index < n_teams; index += n_slots)
      functor(Team(index, n_tasks), work);
  });
#endif
}
} // namespace Landau
