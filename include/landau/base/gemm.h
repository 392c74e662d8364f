#pragma once

#include <landau/base/host_matrix.h>
#include <landau/base/rows.h>

#include <memory>
#include <span>

namespace Landau
{
/// A constant dense matrix in device memory, laid out for Gemm.
template <class T>
struct DeviceMatrix
{
  DeviceMatrix() = default;
  DeviceMatrix(const std::string &label, const HostMatrix &matrix);

  int n_rows = 0;
  int n_columns = 0;
  DeviceView<T *> entries;
  /// The same in single precision, or empty.
  DeviceView<float *> rounded;
};

/// Lets products with @p matrix take Precision::single, where that is faster.
void keep_rounded_copy(DeviceMatrix<double> &matrix);

/// left × right, or left alone if right is empty.
struct FactoredMatrix
{
  /// Holds the @p factors of @p matrix if there are any.
  FactoredMatrix(const std::string &label, const HostMatrix &matrix,
                 const std::optional<LowRankFactors> &factors)
      : left(label, factors ? factors->left : matrix)
  {
    if (factors)
      right = {label, factors->right};
  }

  /// The highest rank at which factors save a fifth of the work.
  static int useful_rank(const HostMatrix &matrix)
  {
    return static_cast<int>(0.8 * matrix.n_rows() * matrix.n_columns() /
                            (matrix.n_rows() + matrix.n_columns()));
  }

  bool is_low_rank() const { return right.n_columns > 0; }

  DeviceMatrix<double> left, right;
};

/// A pointer as an entry of a view, which would take `float *` for one more dimension.
struct FloatPointer
{
  float *address;
};

/// Matrices of equal height side by side, and the rows that they act on one below the other.
struct BlockRow
{
  /// The columns of all matrices.
  int depth() const
  {
    int sum = 0;
    for (const DeviceMatrix<double> *matrix : matrices)
      sum += matrix->n_columns;
    return sum;
  }

  std::span<const DeviceMatrix<double> *const> matrices;
  ConstVector src;
};

/// Where Gemm::multiply_butterfly() puts a row.
struct ButterflyRow
{
  int sum, difference;
  double sign;
};

/// Products of constant matrices with the columns of a tile.
///
/// CUDA builds call cuBLAS. Others use a Kokkos kernel on matrices that are packed once: tiles are
/// so narrow that BLAS, which packs at every call, spends a quarter of its time on that.
class Gemm
{
public:
  /// Columns in a chunk of multiply_chunks().
  static constexpr int chunk_width = on_gpu ? 128 : simd_width<float>;

  /// The tensor cores of a GPU for science are as fast in double precision as its others in single.
  static constexpr bool rounding_pays = !on_gpu;

  Gemm();
  ~Gemm();

  /// dst = product, or dst += product.
  void multiply(Vector dst, const BlockRow &product, const Columns &columns, bool add = false);

  void multiply(Vector dst, const DeviceMatrix<double> &matrix, ConstVector src,
                const Columns &columns, bool add = false);

  /// With rows a_i and b_i of the two products, writes or adds a_i + b_i and sign × (a_i − b_i) to
  /// the rows of @p dst that rows[i] names, in device memory. This is always our own kernel.
  void multiply_butterfly(Vector dst, const ButterflyRow *rows, const BlockRow &a,
                          const BlockRow &b, const Columns &columns, bool add);

  /// The most matrices in a BlockRow.
  static constexpr int max_blocks = 64;

  /// For each of @p n_chunks contiguous arrays of @p size rows and chunk_width columns,
  /// dst[c] = matrices[c] × src[c] in the first n_columns[c]. The four arrays are in device memory,
  /// and @p matrices points to the entries of square DeviceMatrix objects.
  void multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                       const FloatPointer *src, const int *n_columns, int size, int n_chunks) const;

  /// A matrix for multiply_chunks(). That of a singular @p matrix is not finite.
  DeviceMatrix<float> invert(const std::string &label, HostMatrix matrix) const;

  /// Of the products with a BlockRow.
  Precision precision = Precision::full;

private:
  template <bool is_butterfly>
  void multiply_panels(Vector dst, const ButterflyRow *rows, const BlockRow &a, const BlockRow &b,
                       const Columns &columns, bool add);

  Workspace<float> rounded_sources{"Landau::Gemm::rounded_sources"};
  Workspace<double> column_sizes{"Landau::Gemm::column_sizes"};
  struct Library;
  std::unique_ptr<Library> library;
};
} // namespace Landau
