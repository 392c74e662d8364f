#pragma once

#include <landau/base/cell_team.h>
#include <landau/matrix_free/matrix_free.h>
#include <landau/matrix_free/sparse_matrix.h>

/// @file
/// The cell functors that follow from a point functor.

namespace Landau
{
/// Evaluates what @p functor reads, calls it at each point, and integrates what it submits.
template <class Functor, class Evaluator>
LANDAU_INLINE void apply_point_functor(const Functor &functor, Evaluator &phi)
{
  static_assert(
      requires { unsigned{Functor::evaluation_flags} | unsigned{Functor::integration_flags}; },
      "A point functor says what it gets and submits in `static constexpr unsigned "
      "evaluation_flags` and `integration_flags`.");
  static_assert(Functor::integration_flags >= 1 && Functor::integration_flags <= 3 &&
                    Functor::evaluation_flags <= 3,
                "A point functor gets and submits only values and gradients, and submits some.");
  if constexpr (Functor::evaluation_flags != 0)
    phi.evaluate(Functor::evaluation_flags);
  phi.apply_for_each_quad_point(functor);
  phi.integrate(Functor::integration_flags);
}

/// dst += A src. If @p is_plain, src is read without its constraints.
template <class Functor, bool is_plain = false>
struct Product
{
  template <class Data, class Source, class Destination>
  LANDAU_INLINE void operator()(const Data *data, const Source &src, const Destination &dst) const
  {
    FEEvaluation phi(data);
    if constexpr (is_plain)
      phi.read_dof_values_plain(src);
    else if constexpr (!requires { requires Functor::evaluation_flags == 0; })
      phi.read_dof_values(src);
    apply_point_functor(functor, phi);
    phi.distribute_local_to_global(dst);
  }

  Functor functor;
};

/// The Product of @p functor, unless that is Nothing.
template <bool is_plain = false, class Functor>
auto product_of(const Functor &functor)
{
  if constexpr (std::is_same_v<Functor, Nothing>)
    return Nothing();
  else
    return Product<Functor, is_plain>{functor};
}

/// Calls collector(row, column, value) for each contribution to the matrix, by applying the product
/// to a cell's unit vectors.
template <class Functor, class Collector>
struct MatrixEntries
{
  template <class Data, class Source, class Destination>
  LANDAU_INLINE void operator()(const Data *data, const Source &, const Destination &) const
  {
    FEEvaluation phi(data);
    for (int j = 0; j < phi.tensor_dofs_per_cell; ++j) {
      phi.read_dof_values(UnitVector{j});
      apply_point_functor(functor, phi);
      phi.distribute_local_to_global(MatrixColumn<Collector>{j, collector});
    }
  }

  Functor functor;
  Collector collector;
};

template <class Number>
struct DiagonalCollector
{
  LANDAU_INLINE void operator()(const int row, const int column, const Number value) const
  {
    if (row == column)
      add_shared(diagonal[row], value);
  }

  Number *diagonal;
};

template <int n_components, class Number>
struct BlockCollector
{
  LANDAU_INLINE void operator()(const int row, const int column, const Number value) const
  {
    if (const int label = labels[column]; label / n_components == labels[row] / n_components)
      add_shared(columns[label % n_components][row], value);
  }

  const int *labels;
  Number *columns[n_components];
};

template <class Number>
struct SparseCollector
{
  LANDAU_INLINE void operator()(const int row, const int column, const Number value) const
  {
    add_shared(matrix.values[matrix.pattern.find(row, column)], value);
  }

  SparseMatrix<Number> matrix;
};
} // namespace Landau
