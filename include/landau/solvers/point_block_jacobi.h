#pragma once

#include <landau/base/error.h>
#include <landau/matrix_free/sparse_matrix.h>

#include <array>

namespace Landau
{
/// The inverses of small diagonal blocks, of any sizes, as a preconditioner for float or double.
///
/// Vectors are Kokkos views or deal.II's distributed vectors.
template <class Number = double>
class PointBlockJacobi
{
public:
  PointBlockJacobi() = default;

  /// Each block is a list of rows, and each row must be in one block.
  explicit PointBlockJacobi(const std::vector<std::vector<int>> &lists);

  /// Blocks of neighbouring rows. The last may be smaller.
  PointBlockJacobi(int n_rows, int block_size);

  /// The blocks are the components of each node of an Operator. Calls update().
  template <class OperatorType>
  void initialize(const OperatorType &op)
  {
    const auto &state = op.get_matrix_free()->get();
    *this = OperatorType::n_components == 1
                ? PointBlockJacobi(state.n_owned, 1)
                : PointBlockJacobi(
                      group(to_host(state.labels), state.n_owned, OperatorType::n_components));
    update(op);
  }

  /// Takes new values and inverts on the device. Throws an Error that names a singular block.
  void update(const SparseMatrix<Number> &matrix);

  template <class OperatorType>
  void update(const OperatorType &op)
  {
    std::array<typename OperatorType::VectorType, OperatorType::n_components> columns;
    op.compute_block_diagonal(columns);
    std::vector<const Number *> pointers;
    pointers.reserve(columns.size());
    for (const auto &column : columns)
      pointers.push_back(entries(column));
    update_from_columns(pointers);
  }

  template <class Destination, class Source>
  void vmult(Destination &dst, const Source &src) const
  {
    apply(entries(dst), entries(src), false);
  }

  template <class Destination, class Source>
  void Tvmult(Destination &dst, const Source &src) const
  {
    apply(entries(dst), entries(src), true);
  }

  // These are public because CUDA kernels cannot be in private functions.
  struct Block
  {
    int first_slot, size;
    std::size_t first_value;
  };

  void update_from_columns(const std::vector<const Number *> &columns);
  void invert();
  void apply(Number *dst, const Number *src, bool transpose) const;

private:
  static std::vector<std::vector<int>> group(const std::vector<int> &labels, int n_rows,
                                             int n_components);

  template <class Function>
  void for_each_row(const char *label, const Function &function) const;

  template <class Vector>
  auto *entries(const Vector &vector) const
  {
    const auto require_size = [&](const std::size_t size) {
      require(size == rows.size(), "A vector has ", size, " entries, but the blocks have ",
              rows.size(), " rows.");
    };
    if constexpr (requires { vector.get_values(); }) {
      require_size(vector.locally_owned_size());
      return vector.get_values();
    } else {
      require_size(vector.size());
      return vector.data();
    }
  }

  DeviceView<Block *> blocks;
  /// The rows of all blocks, and the block of each of these slots.
  DeviceView<int *> rows, block_of_slot;
  /// Each block by rows.
  DeviceView<Number *> values;
};
} // namespace Landau
