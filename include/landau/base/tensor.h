#pragma once

#include <landau/base/kokkos.h>

#include <cmath>

namespace Landau
{
/// A vector with @p dim components: numbers, SIMD values or, for a matrix, its rows.
template <int dim, class Number>
struct Tensor
{
  Number components[dim];

  LANDAU_INLINE Number &operator[](const int d) { return components[d]; }
  LANDAU_INLINE const Number &operator[](const int d) const { return components[d]; }

  LANDAU_INLINE Number norm_square() const { return *this * *this; }
  LANDAU_INLINE Number norm() const { return std::sqrt(norm_square()); }
};

template <class T>
inline constexpr bool is_tensor = false;

template <int dim, class Number>
inline constexpr bool is_tensor<Tensor<dim, Number>> = true;

/// The tensor with the components component(d).
template <int dim, class Function>
LANDAU_INLINE auto make_tensor(const Function &component)
{
  Tensor<dim, std::remove_cvref_t<decltype(component(0))>> result;
  LANDAU_UNROLL
  for (int d = 0; d < dim; ++d)
    result[d] = component(d);
  return result;
}

/// term(0) + … + term(n − 1).
template <int n, class Function>
LANDAU_INLINE auto sum_of(const Function &term)
{
  auto sum = term(0);
  LANDAU_UNROLL
  for (int i = 1; i < n; ++i)
    sum = sum + term(i);
  return sum;
}

template <int dim, class A, class B>
LANDAU_INLINE auto operator+(const Tensor<dim, A> &a, const Tensor<dim, B> &b)
{
  return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return a[d] + b[d]; });
}

template <int dim, class A, class B>
LANDAU_INLINE auto operator-(const Tensor<dim, A> &a, const Tensor<dim, B> &b)
{
  return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return a[d] - b[d]; });
}

template <int dim, class Number>
LANDAU_INLINE auto operator-(const Tensor<dim, Number> &a)
{
  return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return -a[d]; });
}

/// Scales @p a or, as in deal.II, contracts its last index with the first of a tensor @p b.
template <int dim, class Number, class Factor>
LANDAU_INLINE auto operator*(const Tensor<dim, Number> &a, const Factor &b)
{
  if constexpr (is_tensor<Factor> && !is_tensor<Number>)
    return sum_of<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return b[d] * a[d]; });
  else
    return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return a[d] * b; });
}

template <int dim, class Number, class Factor, std::enable_if_t<!is_tensor<Factor>, int> = 0>
LANDAU_INLINE auto operator*(const Factor &factor, const Tensor<dim, Number> &a)
{
  return a * factor;
}

template <int dim, class Number>
LANDAU_INLINE Number trace(const Tensor<dim, Tensor<dim, Number>> &a)
{
  return sum_of<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return a[d][d]; });
}

template <int dim, class Number>
LANDAU_INLINE auto transpose(const Tensor<dim, Tensor<dim, Number>> &a)
{
  return make_tensor<dim>([&](const int i) LANDAU_INLINE_LAMBDA {
    return make_tensor<dim>([&](const int j) LANDAU_INLINE_LAMBDA { return a[j][i]; });
  });
}

template <int dim, class Number>
LANDAU_INLINE auto symmetrize(const Tensor<dim, Tensor<dim, Number>> &a)
{
  return (a + transpose(a)) * 0.5F;
}

/// @p x times the identity.
template <int dim, class Number>
LANDAU_INLINE auto diagonal_tensor(const Number &x)
{
  Tensor<dim, Tensor<dim, Number>> result = {};
  LANDAU_UNROLL
  for (int d = 0; d < dim; ++d)
    result[d][d] = x;
  return result;
}
} // namespace Landau
