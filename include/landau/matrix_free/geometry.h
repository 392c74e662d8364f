#pragma once

#include <landau/base/tensor.h>

namespace Landau
{
/// Each kind includes those before it.
enum class GeometryKind : unsigned char
{
  cartesian,
  affine,
  curved
};

/// The map x(ξ) from the unit cell to a cell, or to one in each lane of a Value. With J = ∂x/∂ξ,
/// `data` holds in this order:
/// - cartesian: det J, the diagonal of J⁻¹, x(0), the diagonal of J;
/// - affine: |det J|, the rows of J⁻¹, x(0), the rows of J;
/// - curved, each for all points: JxW, the rows of J⁻¹, x and, on a face, the outer normal.
template <int dim, int n_points, class Value, class Number>
struct CellGeometry
{
  static constexpr int cartesian_size = 1 + 3 * dim;

  LANDAU_INLINE Value JxW(const int q) const
  {
    return kind == GeometryKind::curved ? data[q] : data[0] * weights[q];
  }

  /// J⁻ᵀ g: the gradient in x, from the one in ξ.
  template <class T>
  LANDAU_INLINE Tensor<dim, T> to_real(const Tensor<dim, T> &g, const int q) const
  {
    return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA {
      if (kind == GeometryKind::cartesian)
        return g[d] * data[1 + d];
      return sum_of<dim>([&](const int e) LANDAU_INLINE_LAMBDA { return g[e] * inverse(e, d, q); });
    });
  }

  /// JxW J⁻¹ g: what gradients in ξ are tested with, if those in x are tested with g.
  template <class T>
  LANDAU_INLINE Tensor<dim, T> to_unit(const Tensor<dim, T> &g, const int q) const
  {
    const Value weight = JxW(q);
    return make_tensor<dim>([&](const int e) LANDAU_INLINE_LAMBDA {
      if (kind == GeometryKind::cartesian)
        return g[e] * (data[1 + e] * weight);
      return weight *
             sum_of<dim>([&](const int d) LANDAU_INLINE_LAMBDA { return g[d] * inverse(e, d, q); });
    });
  }

  LANDAU_INLINE Tensor<dim, Value> point(const int q) const
  {
    return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA -> Value {
      if (kind == GeometryKind::cartesian)
        return data[1 + dim + d] + data[1 + 2 * dim + d] * positions[q * dim + d];
      if (kind == GeometryKind::curved)
        return data[(after_inverse + d) * n_points + q];
      return data[after_inverse + d] + sum_of<dim>([&](const int e) LANDAU_INLINE_LAMBDA {
               return data[after_inverse + dim + d * dim + e] * positions[q * dim + e];
             });
    });
  }

  LANDAU_INLINE Tensor<dim, Value> normal(const int q) const
  {
    return make_tensor<dim>([&](const int d) LANDAU_INLINE_LAMBDA {
      return data[(after_inverse + dim + d) * n_points + q];
    });
  }

  /// ∂ξ_e/∂x_d.
  LANDAU_INLINE Value inverse(const int e, const int d, const int q) const
  {
    const int field = 1 + e * dim + d;
    return data[kind == GeometryKind::curved ? field * n_points + q : field];
  }

  static constexpr int after_inverse = 1 + dim * dim;

  GeometryKind kind;
  const Value *data;
  /// The rule on the unit cell, as [point] and [point][direction].
  const Number *weights;
  const Number *positions;
};
} // namespace Landau
