#pragma once

#include <landau/base/simd.h>
#include <landau/solvers/status.h>

namespace Landau
{
struct KrylovControl
{
  /// On the residual, relative to the right-hand side.
  double tolerance = 1e-10;
  int max_iterations = 1000;
  /// The size of GMRES's basis, up to max_restart.
  int restart = 30;
  /// Whether x holds a guess. Otherwise it is not read.
  bool use_initial_guess = false;
  /// Whether convergence is confirmed with b − A x, at the cost of one more product, and a method
  /// that breaks down starts again.
  bool verify = true;

  static constexpr int max_restart = 30;
};

/// Stands for an observer that is not there.
struct NoObserver
{
  LANDAU_HOST_OR_DEVICE
  template <class Monitor, class Mask>
  LANDAU_INLINE void operator()(const Monitor &, const Mask &) const
  {
  }
};

/// The stopping test, with a status, an iteration count and a residual for each system. Whenever
/// residuals change it calls observe(*this, the systems concerned).
template <class Space, class Observer = NoObserver>
class KrylovMonitor
{
public:
  using Scalar = typename Space::Scalar;

  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE KrylovMonitor(const Space &space, const KrylovControl &control,
                              const Observer &observe = {})
      : status(space.constant(code(Status::running))), n_iterations(space.constant(0)),
        residual(n_iterations), rhs_norm(n_iterations), space(space), control(control),
        initial(n_iterations), last_start(n_iterations), observe(observe)
  {
  }

  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE ~KrylovMonitor() {} // NOLINT(modernize-use-equals-default): nvcc needs a body

  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE auto is_running() const { return status == code(Status::running); }

  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE bool any_running() const { return space.any(is_running()); }

  /// @p x for the running systems and 0 for the others.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE Scalar while_running(const Scalar &x) const
  {
    return select(is_running(), x, space.constant(0));
  }

  /// a / b for the running systems. Those with b = 0 break down.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE Scalar divide(const Scalar &a, const Scalar &b)
  {
    stop(b == 0., Status::breakdown);
    return while_running(a / b);
  }

  /// The same where b = 0 means that the solution is exact.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE Scalar divide_or_zero(const Scalar &a, const Scalar &b) const
  {
    return while_running(select(b == 0., b, a / b));
  }

  /// Judges the norm of b − A x, with which a method starts or starts again. A breakdown after some
  /// progress is an accident of the last start.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void start(const Scalar &true_residual)
  {
    if (control.verify) {
      const Scalar running = space.constant(code(Status::running));
      status = select(status == code(Status::converged), running, status);
      status =
          select(status == code(Status::breakdown) && n_iterations > last_start, running, status);
      last_start = n_iterations;
    }
    initial = select(n_iterations == 0., true_residual, initial);
    residual = select(n_iterations == 0., true_residual, residual);
    judge(true_residual);
  }

  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void finish_iteration(const Scalar &new_residual)
  {
    n_iterations = n_iterations + while_running(space.constant(1));
    judge(new_residual);
  }

  LANDAU_HOST_OR_DEVICE
  template <class Condition>
  LANDAU_INLINE void stop(const Condition &condition, const Status reason)
  {
    status = select(is_running() && condition, space.constant(code(reason)), status);
  }

  Scalar status, n_iterations, residual, rhs_norm;
  const Space &space;
  const KrylovControl control;

private:
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void judge(const Scalar &new_residual)
  {
    residual = select(is_running(), new_residual, residual);
    observe(*this, is_running());
    stop(!(residual < 1e300), Status::not_finite);
    stop(residual <= rhs_norm * control.tolerance, Status::converged);
    stop(residual > initial * 1e10, Status::diverged);
    stop(n_iterations >= static_cast<double>(control.max_iterations), Status::iteration_limit);
  }

  Scalar initial, last_start;
  Observer observe;
};
} // namespace Landau
