#pragma once

#include <landau/matrix_free/point_functor.h>

#include <memory>

namespace Landau
{
/// The linear operator of a bilinear form, given by a point functor for cells and perhaps one for
/// the boundary. As in deal.II, constrained rows and columns are those of the identity.
/// @code
/// struct Laplace
/// {
///   static constexpr unsigned evaluation_flags = EvaluationFlags::gradients;
///   static constexpr unsigned integration_flags = EvaluationFlags::gradients;
///
///   template <class Evaluator>
///   LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
///   {
///     phi->submit_gradient(phi->get_gradient(q), q);
///   }
/// };
/// @endcode
template <class MatrixFreeType, class CellFunctor, class FaceFunctor = Nothing>
class Operator
{
public:
  using value_type = typename MatrixFreeType::value_type;
  using VectorType = typename MatrixFreeType::VectorType;
  static constexpr int n_components = MatrixFreeType::n_components;

  void initialize(std::shared_ptr<const MatrixFreeType> matrix_free,
                  const CellFunctor &on_cells = {}, const FaceFunctor &on_faces = {})
  {
    require(matrix_free != nullptr, "The operator's MatrixFree is a null pointer.");
    form.emplace(Form{std::move(matrix_free), on_cells, on_faces});
  }

  const std::shared_ptr<const MatrixFreeType> &get_matrix_free() const { return get().matrix_free; }

  void initialize_dof_vector(VectorType &vector) const { data().initialize_dof_vector(vector); }

  /// For a VectorType, or a Kokkos view of the owned entries.
  template <class Vector>
  void vmult(Vector &dst, const Vector &src) const
  {
    data().require_distinct(src, dst);
    vectors().set_zero(dst);
    vmult_add(dst, src);
  }

  template <class Vector>
  void vmult_add(Vector &dst, const Vector &src) const
  {
    data().loop(product_of(get().on_cells), product_of(get().on_faces), src, dst);
    data().update_constrained_values(vectors().entries(dst), 1, vectors().entries(src), 0);
  }

  /// The same with @p src read as it stands, and no change in the constrained rows. With
  /// inhomogeneous constraints, this gives what boundary values take from the right-hand side.
  void vmult_add_plain(VectorType &dst, const VectorType &src) const
  {
    data().loop(product_of<true>(get().on_cells), product_of<true>(get().on_faces), src, dst);
  }

  /// Sizes and fills @p diagonal.
  void compute_diagonal(VectorType &diagonal) const
  {
    initialize_dof_vector(diagonal);
    collect(DiagonalCollector<value_type>{vectors().entries(diagonal)});
    vectors().compress(diagonal);
    data().set_constrained_values(1, diagonal);
  }

  /// The blocks that couple the components of each node: entry i of columns[c] is the entry in row
  /// i and in the column of component c at the node of i.
  void compute_block_diagonal(std::array<VectorType, n_components> &columns) const
  {
    if constexpr (n_components == 1)
      compute_diagonal(columns[0]);
    else {
      BlockCollector<n_components, value_type> collector = {data().get().labels.data(), {}};
      for (int c = 0; c < n_components; ++c) {
        initialize_dof_vector(columns[c]);
        collector.columns[c] = vectors().entries(columns[c]);
      }
      collect(collector);
      for (VectorType &column : columns)
        vectors().compress(column);
      collect_constrained(collector);
    }
  }

  /// Assembles this rank's cells, with rows and columns in the order of a vector's entries, ghosts
  /// too. The matrices of all ranks sum to the operator. An empty @p matrix gets its pattern first.
  void assemble(SparseMatrix<value_type> &matrix) const
  {
    const int n_dofs = data().get().n_dofs;
    if (matrix.pattern.n_rows() == 0)
      matrix = SparseMatrix<value_type>(
          CsrPattern::from_groups(n_dofs, data().cells().storage.unknowns_of_lanes()));
    require(matrix.pattern.n_rows() == n_dofs, "The matrix has the pattern of another space.");
    Kokkos::deep_copy(execution_space(), matrix.values, 0);
    collect(SparseCollector<value_type>{matrix});
    collect_constrained(SparseCollector<value_type>{matrix});
  }

  /// Public because CUDA kernels cannot be in private functions.
  template <class Collector>
  void collect_constrained(const Collector &collector) const
  {
    const DeviceView<int *> dofs = data().get().constrained_dofs;
    for_each_index(
        "Landau::Operator::collect_constrained", dofs.extent_int(0),
        KOKKOS_LAMBDA(const int k) { collector(dofs[k], dofs[k], 1); });
  }

protected:
  const MatrixFreeType &data() const { return *get().matrix_free; }

private:
  struct Form
  {
    std::shared_ptr<const MatrixFreeType> matrix_free;
    CellFunctor on_cells;
    FaceFunctor on_faces;
  };

  const Form &get() const
  {
    require(form.has_value(), "The operator is empty. Call initialize() first.");
    return *form;
  }

  const auto &vectors() const { return data().get().vectors; }

  template <class Collector>
  void collect(const Collector &collector) const
  {
    if constexpr (!std::is_same_v<CellFunctor, Nothing>)
      data().cells().run(MatrixEntries<CellFunctor, Collector>{get().on_cells, collector});
    if constexpr (!std::is_same_v<FaceFunctor, Nothing>)
      data().boundary().run(MatrixEntries<FaceFunctor, Collector>{get().on_faces, collector});
  }

  std::optional<Form> form;
};

/// Adds to @p rhs the linear form of point functors whose evaluation_flags are nothing.
template <class MatrixFreeType, class CellFunctor, class FaceFunctor = Nothing>
void add_right_hand_side(typename MatrixFreeType::VectorType &rhs,
                         const MatrixFreeType &matrix_free, const CellFunctor &on_cells,
                         const FaceFunctor &on_faces = {})
{
  typename MatrixFreeType::VectorType zero;
  matrix_free.initialize_dof_vector(zero);
  matrix_free.loop(product_of(on_cells), product_of(on_faces), zero, rhs);
}
} // namespace Landau
