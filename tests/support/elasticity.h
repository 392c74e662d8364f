#pragma once

#include <landau/matrix_free/operator.h>
#include <landau/solvers/point_block_jacobi.h>

namespace Landau::Testing
{
/// A solid on springs, with stiff fibres along (1, 1, 1) that couple the components strongly:
/// (ε(φ), 2 ε(u)) + (∇·φ, ∇·u) + 100 (a·ε(φ) a, a·ε(u) a) + (φ, u).
struct Elasticity
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = evaluation_flags;
  static constexpr bool is_symmetric = true;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const Tensor<3, double> fibre = {{1, 1, 1}};
    const auto strain = phi->get_symmetric_gradient(q);
    const auto tension = 100. / 9 * (strain * fibre * fibre);
    const auto along_fibres =
        make_tensor<3>([&](const int d) { return fibre * (fibre[d] * tension); });
    phi->submit_gradient(2. * strain + diagonal_tensor<3>(trace(strain)) + along_fibres, q);
    phi->submit_value(phi->get_value(q), q);
  }
};

inline double dot(const DeviceView<double *> &a, const DeviceView<double *> &b)
{
  double result = 0;
  Kokkos::parallel_reduce(
      "Landau::test", Kokkos::RangePolicy<ExecutionSpace, int>(0, a.extent_int(0)),
      KOKKOS_LAMBDA(const int i, double &sum) { sum += a[i] * b[i]; }, result);
  return result;
}

inline void update(const DeviceView<double *> &y, const double beta, const double alpha,
                   const DeviceView<double *> &x)
{
  for_each_index(
      "Landau::test", y.extent_int(0),
      KOKKOS_LAMBDA(const int i) { y[i] = beta * y[i] + alpha * x[i]; });
}

/// Jacobi's preconditioner of an Operator, as blocks of one row.
template <class OperatorType>
PointBlockJacobi<> make_jacobi(const OperatorType &op)
{
  DeviceView<double *> diagonal;
  op.compute_diagonal(diagonal);
  PointBlockJacobi<> jacobi(diagonal.extent_int(0), 1);
  jacobi.update_from_columns({diagonal.data()});
  return jacobi;
}

/// The iterations that plain conjugate gradients need to reduce the residual by 1e-8.
template <class Matrix, class Preconditioner>
int count_cg_iterations(const Matrix &A, const Preconditioner &P, const std::vector<double> &rhs)
{
  using View = DeviceView<double *>;
  View r = to_device("Landau::test", rhs), z("Landau::test", r.size()), p("Landau::test", r.size());
  int n_iterations = 0;
  const double goal = 1e-16 * dot(r, r);
  for (double rho = 1; dot(r, r) > goal && n_iterations < 10'000; ++n_iterations) {
    P.vmult(z, r);
    const double last_rho = std::exchange(rho, dot(r, z));
    update(p, rho / last_rho, 1, z);
    A.vmult(z, p);
    update(r, 1, -rho / dot(p, z), z);
  }
  return n_iterations;
}
} // namespace Landau::Testing
