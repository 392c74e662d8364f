#pragma once

#include <landau/solvers/krylov_monitor.h>

/// @file
/// Krylov methods for many independent systems at once, written against a vector space:
///
///     Scalar                           one number for each system, with arithmetic and select()
///     Vector work(i)                   work vector i
///     Scalar constant(x)
///     Scalar dot(a, b)                 the plain sum of products
///     Scalar inner(a, b)               the inner product that measures residuals
///     void update(y, beta, alpha, x)   y = beta y + alpha x
///     void assign(y, alpha, x)         y = alpha x
///     bool any(mask)                   whether a comparison holds for some system
///
/// KernelSpace runs a whole solve inside one kernel; LockstepSpace drives a tile from the host.
/// A system that has stopped keeps its x while the others go on.

namespace Landau
{
/// The work vectors that a method needs.
constexpr int n_work_vectors(const KrylovMethod method, const int restart)
{
  switch (method) {
  case KrylovMethod::cg:
    return 3;
  case KrylovMethod::tfqmr:
    return 7;
  case KrylovMethod::gmres:
    return restart + 2;
  case KrylovMethod::fgmres:
    return 2 * restart + 1;
  default:
    return 6;
  }
}

/// Solves A x = b with the preconditioner P ≈ A⁻¹ on the right, so that residuals are those of the
/// system. Both have vmult(dst, src), and for BiCG also Tvmult(dst, src).
template <class Monitor, class Matrix, class Preconditioner, class Vector>
struct KrylovSolver
{
  using Scalar = typename Monitor::Scalar;

  /// Each method improves x from its residual in work vector 0, until all systems stop or its
  /// basis is full.
  LANDAU_HOST_OR_DEVICE
  template <class RightHandSide>
  LANDAU_INLINE void solve(const KrylovMethod method, const RightHandSide &b) const
  {
    const auto &space = monitor.space;
    const Scalar zero = space.constant(0), one = space.constant(1);
    const Vector r = space.work(0);
    monitor.rhs_norm = square_root(space.inner(b, b));
    bool has_guess = monitor.control.use_initial_guess;
    if (has_guess)
      space.assign(x, select(monitor.rhs_norm == 0., zero, one), x);
    else
      space.assign(x, zero, b);
    for (; monitor.control.verify || monitor.any_running(); has_guess = true) {
      if (has_guess) {
        A.vmult(r, x);
        space.update(r, zero - one, one, b);
      } else
        space.assign(r, one, b);
      const Scalar norm = has_guess ? square_root(space.inner(r, r)) : monitor.rhs_norm;
      monitor.start(norm);
      if (!monitor.any_running())
        return;
      if (method == KrylovMethod::cg)
        cg(zero, one);
      else if (method == KrylovMethod::bicg)
        bicg(zero, one);
      else if (method == KrylovMethod::bicgstab)
        bicgstab(zero, one);
      else if (method == KrylovMethod::tfqmr)
        tfqmr(zero, one, norm);
      else
        gmres(zero, one, norm, method == KrylovMethod::fgmres);
    }
  }

  /// Hestenes and Stiefel's conjugate gradients, for symmetric positive definite A and P.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void cg(const Scalar &zero, const Scalar &one) const
  {
    const auto &space = monitor.space;
    const Vector r = space.work(0), p = space.work(1), z = space.work(2);
    space.assign(p, zero, r);
    for (Scalar rho = one; monitor.any_running();) {
      P.vmult(z, r);
      const Scalar next_rho = space.dot(r, z);
      space.update(p, monitor.divide(next_rho, rho), one, z);
      rho = next_rho;
      A.vmult(z, p);
      const Scalar alpha = monitor.divide(rho, space.dot(p, z));
      space.update(x, one, alpha, p);
      space.update(r, one, zero - alpha, z);
      monitor.finish_iteration(square_root(space.inner(r, r)));
    }
  }

  /// Fletcher's biconjugate gradients. Without a transposed product they break down.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void bicg(const Scalar &zero, [[maybe_unused]] const Scalar &one) const
  {
    if constexpr (Matrix::has_transpose && Preconditioner::has_transpose) {
      const auto &space = monitor.space;
      const Vector r = space.work(0), p = space.work(1), z = space.work(2), dual_r = space.work(3),
                   dual_p = space.work(4), dual_z = space.work(5);
      space.assign(dual_r, one, r);
      space.assign(p, zero, r);
      space.assign(dual_p, zero, r);
      for (Scalar rho = one; monitor.any_running();) {
        P.vmult(z, r);
        P.Tvmult(dual_z, dual_r);
        const Scalar next_rho = space.dot(dual_r, z), beta = monitor.divide(next_rho, rho);
        rho = next_rho;
        space.update(p, beta, one, z);
        space.update(dual_p, beta, one, dual_z);
        A.vmult(z, p);
        A.Tvmult(dual_z, dual_p);
        const Scalar alpha = monitor.divide(rho, space.dot(dual_p, z));
        space.update(x, one, alpha, p);
        space.update(r, one, zero - alpha, z);
        space.update(dual_r, one, zero - alpha, dual_z);
        monitor.finish_iteration(square_root(space.inner(r, r)));
      }
    } else
      monitor.stop(zero == 0., Status::breakdown);
  }

  /// van der Vorst's BiCGStab.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void bicgstab(const Scalar &zero, const Scalar &one) const
  {
    const auto &space = monitor.space;
    const Vector r = space.work(0), z = space.work(1), p = space.work(2), v = space.work(3),
                 t = space.work(4), shadow = space.work(5);
    space.assign(shadow, one, r);
    space.assign(p, one, r);
    for (Scalar rho = space.inner(r, r); monitor.any_running();) {
      P.vmult(z, p);
      A.vmult(v, z);
      const Scalar alpha = monitor.divide(rho, space.inner(shadow, v));
      space.update(x, one, alpha, z);
      space.update(r, one, zero - alpha, v);

      P.vmult(z, r);
      A.vmult(t, z);
      const Scalar omega = monitor.divide_or_zero(space.inner(t, r), space.inner(t, t));
      space.update(x, one, omega, z);
      space.update(r, one, zero - omega, t);
      monitor.finish_iteration(square_root(space.inner(r, r)));

      const Scalar next_rho = space.inner(shadow, r);
      const Scalar beta = monitor.divide(next_rho * alpha, rho * omega);
      rho = next_rho;
      space.update(p, one, zero - omega, v);
      space.update(p, beta, one, r);
    }
  }

  /// Freund's transpose-free QMR. After m half steps the residual is at most √(m + 1) τ.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void tfqmr(const Scalar &zero, const Scalar &one, Scalar tau) const
  {
    const auto &space = monitor.space;
    const Vector w = space.work(0), z = space.work(1), u = space.work(2), y = space.work(3),
                 v = space.work(4), d = space.work(5), shadow = space.work(6);
    space.assign(shadow, one, w);
    space.assign(y, one, w);
    space.assign(v, zero, w);
    space.assign(d, zero, w);
    Scalar rho = tau * tau, alpha = zero, beta = zero, carried = zero;
    for (int m = 1; monitor.any_running(); ++m) {
      P.vmult(z, y);
      A.vmult(u, z);
      if (m % 2 == 1) {
        space.update(v, beta, one, u);
        alpha = monitor.divide(rho, space.inner(shadow, v));
      }
      space.update(w, one, zero - monitor.while_running(alpha), u);
      space.update(d, monitor.divide_or_zero(carried, alpha), one, z);
      const Scalar theta = monitor.divide_or_zero(square_root(space.inner(w, w)), tau);
      const Scalar cosine_square = one / (one + theta * theta);
      const Scalar eta = monitor.while_running(cosine_square * alpha);
      tau = tau * theta * square_root(cosine_square);
      carried = theta * theta * eta;
      space.update(x, one, eta, d);
      if (m % 2 == 1) {
        space.update(y, one, zero - alpha, v);
        continue;
      }
      monitor.finish_iteration(tau * std::sqrt(m + 1.));
      const Scalar next_rho = space.inner(shadow, w);
      beta = monitor.divide(next_rho, rho);
      rho = next_rho;
      space.update(y, beta, one, w);
      space.update(v, beta, one, u);
    }
  }

  /// One cycle of Saad and Schultz's GMRES. If it @p is_flexible it keeps the preconditioned basis
  /// too, so that P may change from one call to the next.
  LANDAU_HOST_OR_DEVICE
  LANDAU_INLINE void gmres(const Scalar &zero, const Scalar &one, Scalar norm,
                           const bool is_flexible) const
  {
    constexpr int most = KrylovControl::max_restart;
    const auto &space = monitor.space;
    const int restart = monitor.control.restart;
    // The Hessenberg matrix, packed by columns, and the right-hand side, after Givens rotations.
    Scalar triangle[most * (most + 1) / 2], rhs[most], cosine[most], sine[most], remainder = norm;
    int size = 0;
    for (; size < restart && monitor.any_running(); ++size) {
      const Vector v = space.work(size), w = space.work(size + 1),
                   z = space.work(restart + 1 + (is_flexible ? size : 0));
      space.assign(v, monitor.divide(one, norm), v);
      P.vmult(z, v);
      A.vmult(w, z);

      Scalar *column = triangle + size * (size + 1) / 2;
      for (int j = 0; j <= size; ++j) {
        column[j] = monitor.while_running(space.inner(space.work(j), w));
        space.update(w, one, zero - column[j], space.work(j));
      }
      norm = square_root(space.inner(w, w));
      for (int j = 0; j < size; ++j) {
        const Scalar upper = cosine[j] * column[j] + sine[j] * column[j + 1];
        column[j + 1] = cosine[j] * column[j + 1] - sine[j] * column[j];
        column[j] = upper;
      }
      const Scalar length = square_root(column[size] * column[size] + norm * norm);
      cosine[size] = monitor.divide(column[size], length);
      sine[size] = monitor.divide(norm, length);
      column[size] = select(monitor.is_running(), length, one);
      rhs[size] = cosine[size] * remainder;
      remainder = zero - sine[size] * remainder;
      monitor.finish_iteration(square_root(remainder * remainder));
    }

    const Vector sum = space.work(size);
    space.assign(sum, zero, space.work(0));
    for (int j = size - 1; j >= 0; --j) {
      const Scalar *column = triangle + j * (j + 1) / 2;
      const Scalar weight = rhs[j] / column[j];
      for (int i = 0; i < j; ++i)
        rhs[i] = rhs[i] - weight * column[i];
      space.update(sum, one, weight, space.work(is_flexible ? restart + 1 + j : j));
    }
    if (!is_flexible)
      P.vmult(space.work(0), sum);
    space.update(x, one, one, is_flexible ? sum : space.work(0));
  }

  Monitor &monitor;
  const Matrix &A;
  const Preconditioner &P;
  const Vector x;
};

/// Solves A x = b. The @p monitor brings the space and the control, and holds the outcome.
LANDAU_HOST_OR_DEVICE
template <class Monitor, class Matrix, class Preconditioner, class Vector, class RightHandSide>
LANDAU_INLINE void solve_krylov(const KrylovMethod method, Monitor &monitor, const Matrix &A,
                                const Preconditioner &P, const Vector &x, const RightHandSide &b)
{
  KrylovSolver<Monitor, Matrix, Preconditioner, Vector>{monitor, A, P, x}.solve(method, b);
}
} // namespace Landau
