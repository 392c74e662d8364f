#pragma once

#include <landau/base/rows.h>

namespace Landau
{
/// The entries of some Rows that belong to one thread's lanes, read and written as Packs.
template <class T>
struct Lanes
{
  T *data;
  int stride;

  LANDAU_INLINE Pack operator[](const int row) const { return load(address(row)); }
  LANDAU_INLINE void set(const int row, const Pack x) const { store(address(row), x); }
  LANDAU_INLINE Lanes from(const int row) const { return {address(row), stride}; }

  /// Adds @p x. A GPU does not wait for the old value; the order of sums is still the program's.
  LANDAU_INLINE void add(const int row, const Pack x) const
  {
#if LANDAU_ON_GPU
    Kokkos::atomic_add(address(row), x);
#else
    set(row, (*this)[row] + x);
#endif
  }

  LANDAU_INLINE T *address(const int row) const { return data + std::ptrdiff_t{row} * stride; }
};

/// term(0) + … + term(n − 1) in four partial sums, so that no addition waits for the last one.
template <class Function>
LANDAU_INLINE auto sum_in_lanes(const int n, const Function &term)
{
  decltype(term(0)) sums[4] = {};
  int i = 0;
  for (; i + 4 <= n; i += 4) {
    LANDAU_UNROLL
    for (int k = 0; k < 4; ++k)
      sums[k] += term(i + k);
  }
  for (; i < n; ++i)
    sums[0] += term(i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

using TeamMember = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

/// The threads that work on `width` vertices or systems: one on the CPU, and on a GPU several
/// workers of that many threads. All workers must reach each barrier(), sum() and any(), and all
/// get the same result.
template <int team_width>
class LaneTeam
{
public:
  /// A GPU's launch may split it among several teams; see split_of_packs().
  static constexpr int full_width = team_width;

  /// One row of a thread's systems, and where it is in a vector. RowTeam has others.
  using RowValue = Pack;
  static constexpr int rows_per_pack = 1;
  LANDAU_INLINE static RowValue &row(const Lanes<double> &vector, const int i)
  {
    return *reinterpret_cast<Pack *>(vector.address(i));
  }

#if LANDAU_ON_GPU
  /// @p scratch has an entry for each of the @p n_threads.
  LANDAU_INLINE LaneTeam(const TeamMember &member, double *scratch, const int n_threads,
                         const int split, const int index, const int n_tasks)
      : width(full_width >> split), task(index % n_tasks),
        vertex(index / n_tasks * width + (member.team_rank() & (width - 1))),
        worker((member.team_rank() << split) / full_width),
        n_workers((n_threads << split) / full_width), n_warps(n_threads / pack_width),
        member(member), partial_sums(scratch)
  {
  }

  LANDAU_INLINE void barrier() const { member.team_barrier(); }

  /// The sum over the workers, lane by lane.
  LANDAU_INLINE Pack sum(Pack x) const
  {
    LANDAU_UNROLL
    for (int offset = pack_width / 2; offset > 0; offset /= 2)
      if (offset >= width)
        KOKKOS_IF_ON_DEVICE((x += Kokkos::shfl_down(x, offset, pack_width);))
    const int rank = member.team_rank(), lane = rank & (width - 1);
    if (rank % pack_width == lane)
      partial_sums[rank / pack_width * width + lane] = x;
    barrier();
    Pack total = 0;
    for (int warp = 0; warp < n_warps; ++warp)
      total += partial_sums[warp * width + lane];
    barrier();
    return total;
  }

  /// The sum of term(i) for i < @p n, shared among the workers as in for_each().
  template <class Function>
  LANDAU_INLINE Pack sum(const int n, const Function &term) const
  {
    Pack own = 0;
    transform(0, n, term, [&](int, const Pack value) { own += value; });
    return sum(own);
  }

  /// Whether @p mask, which all workers hold, is true in some lane.
  LANDAU_INLINE bool any(const Mask mask) const
  {
    int found = mask;
    if (width > 1)
      member.team_reduce(Kokkos::Max<int>(found));
    return found != 0;
  }
#else
  LANDAU_INLINE LaneTeam(const int index, const int n_tasks)
      : task(index % n_tasks), vertex(index / n_tasks * width)
  {
  }

  LANDAU_INLINE void barrier() const {}
  LANDAU_INLINE Pack sum(const Pack x) const { return x; }

  template <class Function>
  LANDAU_INLINE Pack sum(const int n, const Function &term) const
  {
    return sum_in_lanes(n, term);
  }

  LANDAU_INLINE bool any(const Mask mask) const { return in_any_lane(mask); }
#endif

  template <class T>
  LANDAU_INLINE Lanes<T> lanes(const Rows<T> &rows) const
  {
    return {rows.data + vertex, rows.stride};
  }

  /// Shares begin ≤ i < end among the workers. Equal ranges are shared alike, so a worker needs no
  /// barrier to read what it wrote in an earlier loop.
  template <class Function>
  LANDAU_INLINE void for_each(const int begin, const int end, const Function &function) const
  {
    for (int i = begin + worker; i < end; i += n_workers)
      function(i);
  }

  /// for_each() of commit(i, compute(i)) for i < @p n. Workers compute at once, but commit in the
  /// order of the ascending numbers @p turns, with a barrier after each.
  template <class Compute, class Commit>
  LANDAU_INLINE void for_each_in_turns(const int n, [[maybe_unused]] const int *turns,
                                       const Compute &compute, const Commit &commit) const
  {
    for (int first = 0; first < n; first += n_workers) {
      // Spare workers repeat the last index.
      const int last = std::min(first + n_workers, n) - 1, i = std::min(first + worker, last);
      const auto result = compute(i);
      if constexpr (on_gpu)
        for (int turn = turns[first]; turn <= turns[last]; ++turn) {
          if (turns[i] == turn && i == first + worker)
            commit(i, result);
          barrier();
        }
      else
        commit(i, result);
    }
  }

  /// for_each() of write(i, read(i)), where no write changes what another index reads. A GPU reads
  /// @p depth indices ahead, so that their loads overlap.
  template <int depth = 8, class Read, class Write>
  LANDAU_INLINE void transform(const int begin, const int end, const Read &read,
                               const Write &write) const
  {
    constexpr int n = on_gpu && full_width > 1 ? depth : 1;
    for (int i = begin + worker; i < end; i += n * n_workers) {
      decltype(read(i)) values[n];
      LANDAU_UNROLL
      for (int k = 0; k < n; ++k)
        values[k] = read(k == 0 || i + k * n_workers < end ? i + k * n_workers : i);
      LANDAU_UNROLL
      for (int k = 0; k < n; ++k)
        if (k == 0 || i + k * n_workers < end)
          write(i + k * n_workers, values[k]);
    }
  }

  /// dst[i] = value(i) for i < @p n, in that way.
  template <int depth = 8, class Function>
  LANDAU_INLINE void fill(const Lanes<double> &dst, const int n, const Function &value) const
  {
    transform<depth>(0, n, value, [&](const int i, const Pack x) { dst.set(i, x); });
  }

  /// True for the one worker that writes results which all workers hold.
  LANDAU_INLINE bool is_leader() const { return worker == 0; }

#if LANDAU_ON_GPU
  int width;
#else
  static constexpr int width = full_width;
#endif
  /// The second index of the launch, such as the species.
  int task;
  /// The vertex of this thread's first lane.
  int vertex;

private:
#if LANDAU_ON_GPU
  int worker;
  int n_workers, n_warps;
  const TeamMember &member;
  double *partial_sums;
#else
  static constexpr int worker = 0;
  static constexpr int n_workers = 1;
#endif
};

/// Its lanes are a SIMD register or a warp.
using PackTeam = LaneTeam<pack_width>;

/// The same on a CPU. On a GPU a whole block works on one system.
using SystemTeam = LaneTeam<lane_width>;

#if LANDAU_ON_GPU
using RowTeam = SystemTeam;
#else
/// A CPU's team for one system, whose neighbouring rows are the lanes. Its sums run over the lanes
/// too, and are the same in all of them.
struct RowTeam : SystemTeam
{
  using SystemTeam::SystemTeam;

  using RowValue = double;
  static constexpr int rows_per_pack = lane_width;
  LANDAU_INLINE static RowValue &row(const Lanes<double> &vector, const int i)
  {
    return vector.data[i];
  }

  LANDAU_INLINE static Pack sum(const Pack x)
  {
    double total = 0;
    for (int lane = 0; lane < lane_width; ++lane)
      total += x[lane];
    return broadcast(total);
  }

  template <class Function>
  LANDAU_INLINE static Pack sum(const int n, const Function &term)
  {
    return sum(sum_in_lanes(n, term));
  }
};
#endif

/// The systems that one thread of a team works on.
template <class Team>
inline constexpr int systems_per_thread = lane_width / Team::rows_per_pack;

/// The Packs in a team's vector of @p n_rows rows.
template <class Team>
LANDAU_INLINE constexpr int packs_for(const int n_rows)
{
  return (n_rows + Team::rows_per_pack - 1) / Team::rows_per_pack;
}

/// Zeroes the lanes of a vector's last Pack that hold no row. Precedes writing its rows one by one.
template <class Team>
LANDAU_INLINE void clear_padding(const Lanes<double> &vector, const int n_rows)
{
  if (n_rows % Team::rows_per_pack != 0)
    vector.set(n_rows / Team::rows_per_pack, Pack{});
}

/// The warps that a GPU runs at once, if each thread has all the registers that it can have.
inline int n_resident_warps()
{
  return concurrency() / 256;
}

/// How often a GPU halves the teams of @p width lanes, so that @p n_teams of them become enough to
/// fill it. Each lane then has twice the workers.
inline int split_of_packs(const int width, const int n_teams)
{
  int split = 0;
  while (on_gpu && width >> split > 1 && n_teams << (split + 1) <= n_resident_warps() / 4)
    ++split;
  return split;
}

#if LANDAU_ON_GPU
template <class Functor>
struct PackKernel
{
  LANDAU_INLINE void operator()(const TeamMember &member, double *scratch) const
  {
    functor(PackTeam(member, scratch, n_threads, split, member.league_rank(), n_tasks));
  }

  Functor functor;
  int n_threads, split, n_tasks;
};

/// Runs functor(member, scratch) on teams of @p n_threads, with @p n_scratch doubles of scratch
/// memory.
template <int max_threads, int n_resident, class Functor>
void launch_teams(const char *label, const int n_teams, const int n_threads, const int n_scratch,
                  const Functor &functor)
{
  Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<max_threads, n_resident>> policy(
      execution_space(), n_teams, n_threads);
  policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(double) * n_scratch));
  Kokkos::parallel_for(
      label,
      Kokkos::Experimental::require(policy,
                                    Kokkos::Experimental::WorkItemProperty::HintLightWeight),
      KOKKOS_LAMBDA(const TeamMember &member) {
        functor(member,
                static_cast<double *>(member.team_shmem().get_shmem(sizeof(double) * n_scratch)));
      });
}
#endif

/// Runs functor(team) for each pack of @p columns and each of @p n_tasks tasks, in one kernel.
///
/// On a GPU a team has @p n_warps warps, and registers are rationed so that @p n_resident teams of
/// @p max_warps fit on a multiprocessor. If @p max_warps is 1, each lane has one worker.
template <int max_warps = 8, int n_resident = 2, class Functor>
void for_each_pack(const char *label, const Columns &columns, const int n_tasks,
                   const Functor &functor, [[maybe_unused]] const int n_warps = max_warps)
{
  const int n_teams = columns.count / pack_width * n_tasks;
#if LANDAU_ON_GPU
  const int n_threads = n_warps * pack_width,
            split = max_warps > 1 ? split_of_packs(pack_width, n_teams) : 0;
  launch_teams<max_warps * pack_width, n_resident>(
      label, n_teams << split, n_threads, n_threads,
      PackKernel<Functor>{functor, n_threads, split, n_tasks});
#else
  for_each_index(label, n_teams, [=](const int index) { functor(PackTeam(index, n_tasks)); });
#endif
}
} // namespace Landau
