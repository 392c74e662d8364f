#pragma once

#include <landau/base/simd.h>

namespace Landau
{
/// One thread does a whole cell, in its own registers or stack.
struct SoloTeam
{
  template <class Value, int size>
  struct Buffer
  {
    LANDAU_INLINE explicit Buffer(const SoloTeam &) {}
    LANDAU_INLINE Value &operator[](const int i) { return entries[i]; }
    LANDAU_INLINE const Value &operator[](const int i) const { return entries[i]; }

    Value entries[size];
  };

  template <int count, class Function>
  LANDAU_INLINE void for_each(const Function &function) const
  {
    // A GPU needs constant indices to use registers; a CPU needs code that fits its cache.
    if constexpr (count <= (on_gpu ? 49 : 16)) {
      LANDAU_UNROLL
      for (int i = 0; i < count; ++i)
        function(i);
    } else
      for (int i = 0; i < count; ++i)
        function(i);
  }

  LANDAU_INLINE void barrier() const {}
};

/// @p n_threads GPU threads share a cell's tensor lines, in scratch memory of the given @p level. A
/// block holds @p n_cells such teams.
template <unsigned n_threads, int n_cells, int level>
struct LineTeam
{
  using Member = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

  template <class Value, int size>
  struct Buffer
  {
    LANDAU_INLINE explicit Buffer(const LineTeam &team)
        : entries(static_cast<Value *>(
                      team.member.team_scratch(level).get_shmem(sizeof(Value) * size * n_cells)) +
                  team.member.team_rank() / n_threads * size)
    {
#ifdef __CUDA_ARCH__
      if constexpr (level == 0)
        __builtin_assume(__isShared(entries));
#endif
    }
    LANDAU_INLINE Value &operator[](const int i) const { return entries[i]; }

    Value *entries;
  };

  template <int count, class Function>
  LANDAU_INLINE void for_each(const Function &function) const
  {
    const int rank = member.team_rank() % n_threads;
    LANDAU_UNROLL
    for (int i = 0; i < count; i += n_threads)
      if (i + n_threads <= count || i + rank < count)
        function(i + rank);
  }

  LANDAU_INLINE void barrier() const { member.team_barrier(); }

  const Member &member;
};

/// How cells with @p n points in each of @p dim directions are mapped to threads, if a team's
/// Buffer holds @p n_arrays arrays of such points.
template <int dim, int n, int n_arrays, class Number>
struct CellLaunch
{
  static constexpr bool shares_cells = on_gpu && dim > 1 && n_arrays *power(n, dim) > 48;
  static constexpr int n_threads = shares_cells ? power(n, dim - 1) : 1;

  /// The distance between neighbouring lines of an array. An even one would put them into the same
  /// bank of shared memory, and 8 into the same set of a CPU's cache.
  static constexpr int pitch = (shares_cells ? n % 2 == 0 : dim == 3 && n == 8) ? n + 1 : n;

  static constexpr int max_shared_bytes = 45'000;
  static constexpr int buffer_bytes = sizeof(Number) * n_arrays * n * power(pitch, dim - 1);
  static constexpr int level = buffer_bytes > max_shared_bytes ? 1 : 0;
  static constexpr int cells_per_block =
      shares_cells ? std::max(1, std::min(128 / n_threads, max_shared_bytes / 2 / buffer_bytes))
                   : 1;

  using Team =
      std::conditional_t<shares_cells, LineTeam<n_threads, cells_per_block, level>, SoloTeam>;

  /// Runs functor(team, i) for @p begin ≤ i < @p end, both multiples of cells_per_block, with room
  /// for @p n_buffers Buffers in each team.
  template <int n_buffers, class Functor>
  static void run(const char *label, const int begin, const int end, const Functor &functor)
  {
    if (begin == end)
      return;
    if constexpr (shares_cells) {
      constexpr int block_size = n_threads * cells_per_block;
      constexpr int bytes = n_buffers * round_up(buffer_bytes * cells_per_block, 8);
      static_assert(level == 1 || bytes <= max_shared_bytes,
                    "So many FEEvaluation objects do not fit into a GPU's shared memory.");
      Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<round_up(block_size, 32)>> policy(
          execution_space(), (end - begin) / cells_per_block, block_size);
      policy.set_scratch_size(level, Kokkos::PerTeam(bytes));
      Kokkos::parallel_for(label,
                           Kokkos::Experimental::require(
                               policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                           Kernel<Functor>{functor, begin});
    } else
      for_each_index(label, end - begin, Kernel<Functor>{functor, begin});
  }

  template <class Functor>
  struct Kernel
  {
    /// Flattened, so that a user's lambdas are inlined too.
    KOKKOS_INLINE_FUNCTION __attribute__((flatten)) void operator()(const int i) const
    {
      if constexpr (!shares_cells)
        functor(Team{}, begin + i);
    }

    LANDAU_INLINE void
    operator()(const Kokkos::TeamPolicy<ExecutionSpace>::member_type &member) const
    {
      if constexpr (shares_cells)
        functor(Team{member},
                begin + member.league_rank() * cells_per_block + member.team_rank() / n_threads);
    }

    Functor functor;
    int begin;
  };
};

/// Adds to an entry that other cells of the same launch may add to.
template <class Number>
LANDAU_INLINE void add_shared(Number &entry, const Number x)
{
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (std::is_same_v<ExecutionSpace, Kokkos::Serial>)
    entry += x;
  else
#endif
    Kokkos::atomic_add(&entry, x);
}
} // namespace Landau
