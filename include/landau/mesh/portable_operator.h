#pragma once

#include <landau/matrix_free/operator.h>
#include <landau/mesh/portable_matrix_free.h>

#include <deal.II/base/subscriptor.h>
#include <deal.II/lac/diagonal_matrix.h>

namespace Landau::Portable
{
/// Landau::Operator with what deal.II's solvers, smoothers and multigrid ask of a matrix.
template <class MatrixFreeType, class CellFunctor, class FaceFunctor = Nothing>
class Operator : public Landau::Operator<MatrixFreeType, CellFunctor, FaceFunctor>,
                 public dealii::Subscriptor
{
  using Base = Landau::Operator<MatrixFreeType, CellFunctor, FaceFunctor>;

public:
  using size_type = dealii::types::global_dof_index;
  using Base::compute_diagonal;
  using typename Base::value_type;
  using typename Base::VectorType;

  void initialize(std::shared_ptr<const MatrixFreeType> matrix_free,
                  const CellFunctor &on_cells = {}, const FaceFunctor &on_faces = {})
  {
    Base::initialize(std::move(matrix_free), on_cells, on_faces);
    inverse_diagonal.reset();
  }

  size_type m() const { return this->data().get_vector_partitioner()->size(); }
  size_type n() const { return m(); }

  /// For functors that declare `static constexpr bool is_symmetric = true`.
  template <class Vector>
  void Tvmult(Vector &dst, const Vector &src) const
  {
    require_symmetry();
    this->vmult(dst, src);
  }

  template <class Vector>
  void Tvmult_add(Vector &dst, const Vector &src) const
  {
    require_symmetry();
    this->vmult_add(dst, src);
  }

  /// Precedes the next two calls.
  void compute_diagonal()
  {
    inverse_diagonal = std::make_shared<dealii::DiagonalMatrix<VectorType>>();
    compute_diagonal(inverse_diagonal->get_vector());
    value_type *entries = inverse_diagonal->get_vector().get_values();
    for_each_index(
        "Landau::Operator::invert_diagonal", this->data().get().n_owned,
        KOKKOS_LAMBDA(const int i) { entries[i] = 1 / entries[i]; });
  }

  const std::shared_ptr<dealii::DiagonalMatrix<VectorType>> &get_matrix_diagonal_inverse() const
  {
    require(inverse_diagonal != nullptr, "The operator has no diagonal. Call compute_diagonal().");
    return inverse_diagonal;
  }

  value_type el(const size_type row, const size_type column) const
  {
    require(row == column, "A matrix-free operator knows only its diagonal entries.");
    return 1 / (*get_matrix_diagonal_inverse())(row, row);
  }

  /// rhs −= A g, where g is zero but for the inhomogeneities of @p constraints. After solving with
  /// this right-hand side, constraints.distribute() completes the solution.
  template <class ConstraintNumber>
  void
  subtract_inhomogeneities(VectorType &rhs,
                           const dealii::AffineConstraints<ConstraintNumber> &constraints) const
  {
    const auto &partitioner = *this->data().get_vector_partitioner();
    std::vector<value_type> values(partitioner.locally_owned_size());
    for (const auto &line : constraints.get_lines())
      if (partitioner.in_local_range(line.index))
        values[partitioner.global_to_local(line.index)] = -line.inhomogeneity;
    VectorType minus_g;
    this->initialize_dof_vector(minus_g);
    copy_to_device(minus_g.get_values(), values.data(), values.size());
    this->vmult_add_plain(rhs, minus_g);
  }

  /// Adds the operator to a deal.II or Trilinos matrix with the pattern of
  /// DoFTools::make_sparsity_pattern(), and compresses it.
  template <class Matrix>
  void add_to(Matrix &matrix) const
  {
    SparseMatrix<value_type> local;
    this->assemble(local);
    const auto &partitioner = *this->data().get_vector_partitioner();
    const std::vector<int> starts = to_host(local.pattern.row_starts);
    const std::vector<value_type> entries = to_host(local.values);
    const std::vector<typename Matrix::value_type> values(entries.begin(), entries.end());
    std::vector<size_type> columns;
    for (const int column : to_host(local.pattern.columns))
      columns.push_back(partitioner.local_to_global(column));
    for (int row = 0; row < local.pattern.n_rows(); ++row)
      matrix.add(partitioner.local_to_global(row), starts[row + 1] - starts[row],
                 &columns[starts[row]], &values[starts[row]]);
    matrix.compress(dealii::VectorOperation::add);
  }

private:
  template <class Functor>
  static constexpr bool is_symmetric =
      std::is_same_v<Functor, Nothing> || requires { requires Functor::is_symmetric; };

  static void require_symmetry()
  {
    require(is_symmetric<CellFunctor> && is_symmetric<FaceFunctor>,
            "Only an operator whose functors declare is_symmetric has a transposed product.");
  }

  std::shared_ptr<dealii::DiagonalMatrix<VectorType>> inverse_diagonal;
};
} // namespace Landau::Portable
