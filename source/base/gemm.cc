#include <landau/base/error.h>
#include <landau/base/gemm.h>

#if LANDAU_WITH_CUBLAS
#include <cublas_v2.h>

#include <numeric>
#endif

namespace Landau
{
namespace
{
/// A matrix is stored as panels of this many rows, each column by column. The sums for a panel and
/// two vectors of columns fill the registers.
constexpr int panel_rows = LANDAU_WITH_CUBLAS ? 1 : LANDAU_SIMD_BYTES == 64 ? 12 : 6;

/// Entries from one panel to the next. cuBLAS is faster on aligned rows.
LANDAU_INLINE constexpr int panel_stride(const int n_columns)
{
  return round_up(n_columns, LANDAU_WITH_CUBLAS ? 4 : 1) * panel_rows;
}

/// The sums of one panel for @p n_vectors SIMD vectors of columns.
template <int n_vectors, class T>
struct PanelSums
{
  using Number = Simd<T>;

  LANDAU_INLINE void add_product(const T *panel, const int depth, const Rows<const T> src)
  {
    // Only a local array stays in registers.
    Number sums[panel_rows][n_vectors];
    for_each(panel_rows, [&](int i, int v) LANDAU_INLINE_LAMBDA { sums[i][v] = rows[i][v]; });
    for (int k = 0; k < depth; ++k) {
      const auto *x = reinterpret_cast<const Number *>(&src(k, 0));
#if !LANDAU_ON_GPU
      // Tables outgrow the inner caches.
      __builtin_prefetch(panel + k * panel_rows + 512);
      __builtin_prefetch(panel + k * panel_rows + 512 + panel_rows / 2);
#endif
      for_each(panel_rows, [&](const int i, const int v) LANDAU_INLINE_LAMBDA {
        sums[i][v] += panel[k * panel_rows + i] * x[v];
      });
    }
    for_each(panel_rows, [&](int i, int v) LANDAU_INLINE_LAMBDA { rows[i][v] = sums[i][v]; });
  }

  /// Calls visit(i, v) for the sums of the first @p n_rows rows.
  template <class Visitor>
  LANDAU_INLINE static void for_each(const int n_rows, const Visitor &visit)
  {
    LANDAU_UNROLL
    for (int i = 0; i < panel_rows; ++i)
      if (i < n_rows) {
        LANDAU_UNROLL
        for (int v = 0; v < n_vectors; ++v)
          visit(i, v);
      }
  }

  Number rows[panel_rows][n_vectors] = {};
};

/// A BlockRow for kernels.
struct Panels
{
  explicit Panels(const BlockRow &product) : src(product.src)
  {
    require(product.matrices.size() <= Gemm::max_blocks, "A product has too many blocks.");
    for (const DeviceMatrix<double> *matrix : product.matrices) {
      n_rows = matrix->n_rows;
      entries[n_blocks] = matrix->entries.data();
      depths[n_blocks++] = matrix->n_columns;
    }
  }

  template <int n_vectors>
  LANDAU_INLINE PanelSums<n_vectors, double> sums(const int panel, const int column) const
  {
    PanelSums<n_vectors, double> result;
    ConstVector x = {&src(0, column), src.stride};
    for (int b = 0; b < n_blocks; x = x.from(depths[b++]))
      result.add_product(entries[b] + std::ptrdiff_t{panel} * panel_stride(depths[b]), depths[b],
                         x);
    return result;
  }

  int n_rows = 0, n_blocks = 0;
  const double *entries[Gemm::max_blocks] = {};
  int depths[Gemm::max_blocks] = {};
  ConstVector src;
};

/// dst = a, or with @p is_butterfly the sums and differences of a and b.
template <bool is_butterfly>
struct PanelProduct
{
  static constexpr int strip_width = 2 * lane_width;

  void run(const char *label) const
  {
    for_each_index(label, round_up(a.n_rows, panel_rows) / panel_rows * n_strips(), *this);
  }

  LANDAU_INLINE int n_strips() const { return round_up(n_columns, strip_width) / strip_width; }

  LANDAU_INLINE void operator()(const int index) const
  {
    const int panel = index / n_strips(), column = index % n_strips() * strip_width;
    if (column + strip_width <= n_columns)
      multiply<2>(panel, column);
    else
      multiply<1>(panel, column);
  }

  template <int n_vectors>
  LANDAU_INLINE void multiply(const int panel, const int column) const
  {
    const int first = panel * panel_rows;
    const auto put = [&](const int row, const int v, const Pack x) LANDAU_INLINE_LAMBDA {
      double *address = &dst(row, column + v * lane_width);
      store(address, add ? load(address) + x : x);
    };
    const auto x = a.sums<n_vectors>(panel, column);
    if constexpr (is_butterfly) {
      const auto y = b.sums<n_vectors>(panel, column);
      x.for_each(a.n_rows - first, [&](const int i, const int v) LANDAU_INLINE_LAMBDA {
        const ButterflyRow row = rows[first + i];
        put(row.sum, v, x.rows[i][v] + y.rows[i][v]);
        put(row.difference, v, row.sign * (x.rows[i][v] - y.rows[i][v]));
      });
    } else
      x.for_each(a.n_rows - first, [&](const int i, const int v)
                                       LANDAU_INLINE_LAMBDA { put(first + i, v, x.rows[i][v]); });
  }

  Vector dst;
  int n_columns;
  bool add;
  Panels a, b;
  const ButterflyRow *rows;
};
} // namespace

template <class T>
DeviceMatrix<T>::DeviceMatrix(const std::string &label, const HostMatrix &matrix)
    : n_rows(matrix.n_rows()), n_columns(matrix.n_columns())
{
  const std::size_t stride = panel_stride(n_columns);
  std::vector<T> packed(stride * (round_up(n_rows, panel_rows) / panel_rows));
  for (int i = 0; i < n_rows; ++i)
    for (int j = 0; j < n_columns; ++j)
      packed[i / panel_rows * stride + j * panel_rows + i % panel_rows] =
          static_cast<T>(matrix(i, j));
  entries = to_device(label, packed);
}

template struct DeviceMatrix<float>;
template struct DeviceMatrix<double>;

void Gemm::multiply(const Vector dst, const DeviceMatrix<double> &matrix, const ConstVector src,
                    const Columns &columns, const bool add)
{
  const DeviceMatrix<double> *const matrices[] = {&matrix};
  multiply(dst, {matrices, src}, columns, add);
}

void Gemm::multiply_butterfly(const Vector dst, const ButterflyRow *rows, const BlockRow &a,
                              const BlockRow &b, const Columns &columns, const bool add)
{
  PanelProduct<true>{dst, columns.count, add, Panels(a), Panels(b), rows}.run(
      "Landau::Gemm::multiply_butterfly");
}

#if LANDAU_WITH_CUBLAS
namespace
{
void check(const cublasStatus_t status)
{
  require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS failed: ", cublasGetStatusString(status));
}

/// Copies the matrices into one with rows of @p stride entries.
void join(double *joined, const int stride, const Panels &panels)
{
  for_each_index(
      "Landau::Gemm::join", panels.n_rows * stride, KOKKOS_LAMBDA(const int index) {
        for (int b = 0, j = index % stride; b < panels.n_blocks && j >= 0; j -= panels.depths[b++])
          if (j < panels.depths[b])
            joined[index] = panels.entries[b][index / stride * panel_stride(panels.depths[b]) + j];
      });
}
} // namespace

struct Gemm::Library
{
  Library()
  {
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, ExecutionSpace().cuda_stream()));
  }
  ~Library() { cublasDestroy(handle); }

  cublasHandle_t handle;
  Workspace<double> joined{"Landau::Gemm::joined"};
};

Gemm::Gemm() : library(std::make_unique<Library>()) {}

void Gemm::multiply(const Vector dst, const BlockRow &product, const Columns &columns,
                    const bool add)
{
  const Panels panels(product);
  const int depth = std::accumulate(panels.depths, panels.depths + panels.n_blocks, 0);
  const int stride = std::max(1, panel_stride(depth));
  const double *matrix = panels.entries[0];
  // A copy of the matrices is cheaper than a second pass over a wide result.
  if (panels.n_blocks > 1) {
    double *joined = library->joined.reserve(static_cast<std::size_t>(panels.n_rows) * stride);
    join(joined, stride, panels);
    matrix = joined;
  }
  // cuBLAS stores by columns, so it is asked for the transposed product.
  const double one = 1, keep = add ? 1 : 0;
  check(cublasDgemm(library->handle, CUBLAS_OP_N, CUBLAS_OP_N, columns.count, panels.n_rows, depth,
                    &one, product.src.data, product.src.stride, matrix, stride, &keep, dst.data,
                    dst.stride));
}

void Gemm::multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                           const FloatPointer *src, const int size, const int n_chunks) const
{
  const float one = 1, zero = 0;
  check(cublasSgemmBatched(library->handle, CUBLAS_OP_N, CUBLAS_OP_N, chunk_width, size, size, &one,
                           &src->address, chunk_width, &matrices->address, panel_stride(size),
                           &zero, &dst->address, chunk_width, n_chunks));
}
#else
struct Gemm::Library
{
};

Gemm::Gemm() = default;

void Gemm::multiply(const Vector dst, const BlockRow &product, const Columns &columns,
                    const bool add)
{
  PanelProduct<false>{dst, columns.count, add, Panels(product), Panels({}), nullptr}.run(
      "Landau::Gemm::multiply");
}

void Gemm::multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                           const FloatPointer *src, const int size, const int n_chunks) const
{
  constexpr int n_strips = chunk_width / simd_width<float>;
  for_each_index(
      "Landau::Gemm::multiply_chunks", n_chunks * n_strips, KOKKOS_LAMBDA(const int index) {
        const int chunk = index / n_strips, column = index % n_strips * simd_width<float>;
        for (int row = 0; row < size; row += panel_rows) {
          PanelSums<1, float> sums;
          sums.add_product(matrices[chunk].address + row / panel_rows * panel_stride(size), size,
                           {src[chunk].address + column, chunk_width});
          sums.for_each(size - row, [&](const int i, int) LANDAU_INLINE_LAMBDA {
            float *address = dst[chunk].address + (row + i) * chunk_width + column;
            *reinterpret_cast<Simd<float> *>(address) = sums.rows[i][0];
          });
        }
      });
}
#endif

Gemm::~Gemm() = default;
} // namespace Landau
