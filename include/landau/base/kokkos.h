#pragma once

#include <landau/base/config.h>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

/// A function for host and device that is always inlined, so that small arrays stay in registers.
#define LANDAU_INLINE KOKKOS_INLINE_FUNCTION __attribute__((always_inline))

/// Follows the parameter list of a lambda inside a kernel, to the same end.
#define LANDAU_INLINE_LAMBDA __attribute__((always_inline))

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define LANDAU_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LANDAU_UNROLL
#else
#define LANDAU_UNROLL _Pragma("GCC unroll 64")
#endif

/// Precedes a template that runs on the host for some arguments and on the device for others.
#ifdef __CUDACC__
#define LANDAU_HOST_OR_DEVICE _Pragma("nv_exec_check_disable")
#else
#define LANDAU_HOST_OR_DEVICE
#endif

namespace Landau
{
using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using MemorySpace = ExecutionSpace::memory_space;

inline constexpr bool on_gpu = LANDAU_ON_GPU != 0;

/// An array in the memory that kernels use, with the last index running fastest.
template <class DataType>
using DeviceView = Kokkos::View<DataType, Kokkos::LayoutRight, MemorySpace>;

/// Keeps Kokkos running while it lives, unless something else does, as deal.II 9.7 along with MPI.
class KokkosGuard
{
public:
  KokkosGuard(int &argc, char **argv)
  {
    if (!Kokkos::is_initialized())
      guard.emplace(argc, argv);
  }

private:
  std::optional<Kokkos::ScopeGuard> guard;
};

/// While it lives, the kernels and copies of this thread run on the caller's instance, such as a
/// CUDA stream.
class ExecutionScope
{
public:
  explicit ExecutionScope(ExecutionSpace instance)
      // NOLINTNEXTLINE(performance-move-const-arg): most back ends count references
      : instance(std::move(instance)), outer(std::exchange(innermost, this))
  {
  }

  ExecutionScope(const ExecutionScope &) = delete;
  ExecutionScope &operator=(const ExecutionScope &) = delete;
  ~ExecutionScope() { innermost = outer; }

  static bool is_active() { return innermost != nullptr; }

  static ExecutionSpace current()
  {
    return innermost != nullptr ? innermost->instance : ExecutionSpace();
  }

private:
  static inline thread_local const ExecutionScope *innermost = nullptr;
  ExecutionSpace instance;
  const ExecutionScope *outer;
};

/// Where kernels run.
inline ExecutionSpace execution_space()
{
  return ExecutionScope::current();
}

/// The policy for 0 ≤ i < @p n.
inline Kokkos::RangePolicy<ExecutionSpace, int> index_range(const int n)
{
  return {execution_space(), 0, n};
}

/// Threads that a kernel can use.
inline int concurrency()
{
  return execution_space().concurrency(); // NOLINT(readability-static-accessed-through-instance)
}

/// An array whose entries the caller will set.
template <class DataType, class... Extents>
DeviceView<DataType> allocate(const std::string &label, const Extents... extents)
{
  return DeviceView<DataType>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                              static_cast<std::size_t>(extents)...);
}

template <class Destination, class Source>
void copy_and_wait(const Destination &dst, const Source &src)
{
  Kokkos::deep_copy(execution_space(), dst, src);
  execution_space().fence();
}

template <class T>
void copy_to_device(T *device, const T *host, const std::size_t size)
{
  using HostView = Kokkos::View<const T *, Kokkos::LayoutRight, Kokkos::HostSpace>;
  copy_and_wait(DeviceView<T *>(device, size), HostView(host, size));
}

template <class T>
void copy_to_host(T *host, const T *device, const std::size_t size)
{
  using HostView = Kokkos::View<T *, Kokkos::LayoutRight, Kokkos::HostSpace>;
  copy_and_wait(HostView(host, size), DeviceView<const T *>(device, size));
}

template <class T>
DeviceView<T *> to_device(const std::string &label, const std::vector<T> &values)
{
  auto view = allocate<T *>(label, values.size());
  copy_to_device(view.data(), values.data(), values.size());
  return view;
}

/// The entries of a contiguous view, in storage order.
template <class View>
std::vector<typename View::non_const_value_type> to_host(const View &view)
{
  std::vector<typename View::non_const_value_type> values(view.size());
  copy_to_host(values.data(), view.data(), values.size());
  return values;
}

/// Runs functor(i) for 0 ≤ i < @p n in one kernel.
template <class Functor>
void for_each_index(const char *label, const int n, const Functor &functor)
{
  // Light-weight functors travel as kernel arguments, which needs no synchronization.
  Kokkos::parallel_for(label,
                       Kokkos::Experimental::require(
                           index_range(n), Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                       functor);
}

/// The least multiple of @p multiple that is not below @p n.
LANDAU_INLINE constexpr int round_up(const int n, const int multiple)
{
  return (n + multiple - 1) / multiple * multiple;
}

LANDAU_INLINE constexpr int power(const int base, const int exponent)
{
  int result = 1;
  for (int i = 0; i < exponent; ++i)
    result *= base;
  return result;
}
} // namespace Landau
