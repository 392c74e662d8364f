#include <landau/base/error.h>
#include <landau/base/gemm.h>

#if LANDAU_WITH_CUBLAS
#include <cublas_v2.h>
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

/// Numbers so much smaller than the largest are dropped in single precision, since subnormal ones
/// slow some processors.
constexpr double negligible = 1e-15;

/// A BlockRow for kernels, with entries of type T.
template <class T>
struct Panels
{
  Panels(const BlockRow &product, const Rows<const T> src) : src(src)
  {
    require(product.matrices.size() <= Gemm::max_blocks, "A product has too many blocks.");
    for (const DeviceMatrix<double> *matrix : product.matrices) {
      n_rows = matrix->n_rows;
      if constexpr (std::is_same_v<T, float>)
        entries[n_blocks] = matrix->rounded.data();
      else
        entries[n_blocks] = matrix->entries.data();
      depths[n_blocks++] = matrix->n_columns;
    }
  }

  template <int n_vectors>
  LANDAU_INLINE PanelSums<n_vectors, T> sums(const int panel, const int column) const
  {
    PanelSums<n_vectors, T> result;
    Rows<const T> x = {&src(0, column), src.stride};
    for (int b = 0; b < n_blocks; x = x.from(depths[b++]))
      result.add_product(entries[b] + std::ptrdiff_t{panel} * panel_stride(depths[b]), depths[b],
                         x);
    return result;
  }

  int n_rows = 0, n_blocks = 0;
  const T *entries[Gemm::max_blocks] = {};
  int depths[Gemm::max_blocks] = {};
  Rows<const T> src;
};

int depth_of(const BlockRow &product)
{
  int depth = 0;
  for (const DeviceMatrix<double> *matrix : product.matrices)
    depth += matrix->n_columns;
  return depth;
}

bool has_rounded_copies(const BlockRow &product)
{
  return std::ranges::all_of(product.matrices, [](const DeviceMatrix<double> *matrix) {
    return matrix->rounded.size() == matrix->entries.size();
  });
}

/// Divides each column of the two sources by its largest entry, which goes to @p sizes, and writes
/// them one below the other. Further columns of @p dst become zero.
void round_sources(const Rows<float> dst, double *sizes, const BlockRow &a, const BlockRow &b,
                   const Columns &columns)
{
  const ConstVector first = a.src, second = b.src;
  const int n_first = depth_of(a), n_rows = n_first + depth_of(b);
  for_each_index(
      "Landau::Gemm::round_sources", round_up(columns.count, simd_width<float>) / lane_width,
      KOKKOS_LAMBDA(const int pack) {
        const int column = pack * lane_width;
        const auto value = [&](const int i) {
          return column < columns.count
                     ? load(i < n_first ? &first(i, column) : &second(i - n_first, column))
                     : Pack{};
        };
        Pack size = {};
        for (int i = 0; i < n_rows; ++i)
          size = maximum(size, maximum(value(i), -value(i)));
        store(sizes + column, size);
        const Pack factor = divide_or_zero(broadcast(1), size);
        for (int i = 0; i < n_rows; ++i) {
          const Pack x = value(i) * factor;
          store(&dst(i, column), select(x * x < negligible * negligible, Pack{}, x));
        }
      });
}

/// dst = a, or with @p is_butterfly the sums and differences of a and b.
template <bool is_butterfly, class T>
struct PanelProduct
{
  static constexpr int strip_width = 2 * simd_width<T>;

  /// Each thread of a CPU keeps to the block of columns that it has in all other kernels.
  static constexpr int strips_per_block = on_gpu ? 128 : 32 / strip_width;

  void run(const char *label) const
  {
    constexpr int block_width = strips_per_block * strip_width;
    for_each_index(label, round_up(n_columns, block_width) / strip_width * n_panels(), *this);
  }

  LANDAU_INLINE int n_panels() const { return round_up(a.n_rows, panel_rows) / panel_rows; }

  LANDAU_INLINE void operator()(const int index) const
  {
    const int panel = index / strips_per_block % n_panels(),
              block = index / strips_per_block / n_panels();
    const int column = (block * strips_per_block + index % strips_per_block) * strip_width;
    if (column + simd_width<T> < n_columns)
      multiply<2>(panel, column);
    else if (column < n_columns)
      multiply<1>(panel, column);
  }

  /// Writes vector @p x to a row, from a column on.
  LANDAU_INLINE void put(const int row, const int column, const Simd<T> x) const
  {
    LANDAU_UNROLL
    for (int k = 0; k < simd_width<T>; k += lane_width)
      if (k == 0 || column + k < n_columns) {
        Pack part = load(reinterpret_cast<const T *>(&x) + k);
        if constexpr (std::is_same_v<T, float>)
          part *= load(column_sizes + column + k);
        double *address = &dst(row, column + k);
        store(address, add ? load(address) + part : part);
      }
  }

  template <int n_vectors>
  LANDAU_INLINE void multiply(const int panel, const int column) const
  {
    const int first = panel * panel_rows;
    const auto x = a.template sums<n_vectors>(panel, column);
    if constexpr (is_butterfly) {
      const auto y = b.template sums<n_vectors>(panel, column);
      x.for_each(a.n_rows - first, [&](const int i, const int v) LANDAU_INLINE_LAMBDA {
        const ButterflyRow row = rows[first + i];
        put(row.sum, column + v * simd_width<T>, x.rows[i][v] + y.rows[i][v]);
        put(row.difference, column + v * simd_width<T>,
            static_cast<T>(row.sign) * (x.rows[i][v] - y.rows[i][v]));
      });
    } else
      x.for_each(a.n_rows - first, [&](const int i, const int v) LANDAU_INLINE_LAMBDA {
        put(first + i, column + v * simd_width<T>, x.rows[i][v]);
      });
  }

  Vector dst;
  int n_columns;
  bool add;
  Panels<T> a, b;
  const ButterflyRow *rows;
  const double *column_sizes;
};
} // namespace

void keep_rounded_copy(DeviceMatrix<double> &matrix)
{
  if (!Gemm::rounding_pays)
    return;
  const std::vector<double> entries = to_host(matrix.entries);
  std::vector<float> rounded(entries.size());
  double largest = 0;
  for (const double entry : entries)
    largest = std::max(largest, std::abs(entry));
  std::ranges::transform(entries, rounded.begin(), [&](const double entry) {
    return static_cast<float>(std::abs(entry) < negligible * largest ? 0 : entry);
  });
  matrix.rounded = to_device("Landau::DeviceMatrix::rounded", rounded);
}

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

template <bool is_butterfly>
void Gemm::multiply_panels(const Vector dst, const ButterflyRow *rows, const BlockRow &a,
                           const BlockRow &b, const Columns &columns, const bool add)
{
  if (precision == Precision::full || !has_rounded_copies(a) || !has_rounded_copies(b))
    return PanelProduct<is_butterfly, double>{dst,        columns.count, add,    {a, a.src},
                                              {b, b.src}, rows,          nullptr}
        .run("Landau::Gemm::multiply");
  const int stride = round_up(columns.stride, simd_width<float>);
  const Rows<float> src = rounded_sources.rows(depth_of(a) + depth_of(b) + 1, {stride, stride});
  double *sizes = column_sizes.reserve(stride);
  round_sources(src, sizes, a, b, columns);
  PanelProduct<is_butterfly, float>{dst,  columns.count, add, {a, src}, {b, src.from(depth_of(a))},
                                    rows, sizes}
      .run("Landau::Gemm::multiply_rounded");
}

void Gemm::multiply_butterfly(const Vector dst, const ButterflyRow *rows, const BlockRow &a,
                              const BlockRow &b, const Columns &columns, const bool add)
{
  multiply_panels<true>(dst, rows, a, b, columns, add);
}

#if LANDAU_WITH_CUBLAS
namespace
{
void check(const cublasStatus_t status)
{
  require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS failed: ", cublasGetStatusString(status));
}

/// Copies the matrices into one of @p depth columns, each of @p stride entries.
void join(double *joined, const int depth, const int stride, const Panels<double> &panels)
{
  for_each_index(
      "Landau::Gemm::join", panels.n_rows * depth, KOKKOS_LAMBDA(const int index) {
        const int i = index % panels.n_rows, column = index / panels.n_rows;
        for (int b = 0, j = column; j >= 0; j -= panels.depths[b++])
          if (j < panels.depths[b])
            joined[column * stride + i] = panels.entries[b][i * panel_stride(panels.depths[b]) + j];
      });
}
} // namespace

struct Gemm::Library
{
  Library() { check(cublasCreate(&handle)); }
  ~Library() { cublasDestroy(handle); }

  /// The handle, on the stream of our kernels.
  cublasHandle_t bound() const
  {
    check(cublasSetStream(handle, execution_space().cuda_stream()));
    return handle;
  }

  cublasHandle_t handle;
  Workspace<double> joined{"Landau::Gemm::joined"};
};

Gemm::Gemm() : library(std::make_unique<Library>()) {}

void Gemm::multiply(const Vector dst, const BlockRow &product, const Columns &columns,
                    const bool add)
{
  const Panels<double> panels(product, product.src);
  const int depth = depth_of(product);
  // A copy of the matrices is cheaper than a second pass over a wide result, and cuBLAS is faster
  // if it is stored by columns.
  const bool is_joined = panels.n_blocks > 1;
  const int stride = std::max(1, panel_stride(is_joined ? panels.n_rows : depth));
  const double *matrix = panels.entries[0];
  if (is_joined) {
    double *joined = library->joined.reserve(static_cast<std::size_t>(depth) * stride);
    join(joined, depth, stride, panels);
    matrix = joined;
  }
  // cuBLAS stores by columns, so it is asked for the transposed product.
  const double one = 1, keep = add ? 1 : 0;
  check(cublasDgemm(library->bound(), CUBLAS_OP_N, is_joined ? CUBLAS_OP_T : CUBLAS_OP_N,
                    columns.count, panels.n_rows, depth, &one, product.src.data, product.src.stride,
                    matrix, stride, &keep, dst.data, dst.stride));
}

void Gemm::multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                           const FloatPointer *src, const int size, const int n_chunks) const
{
  const float one = 1, zero = 0;
  check(cublasSgemmBatched(library->bound(), CUBLAS_OP_N, CUBLAS_OP_N, chunk_width, size, size,
                           &one, &src->address, chunk_width, &matrices->address, panel_stride(size),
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
  multiply_panels<false>(dst, nullptr, product, {}, columns, add);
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
