#include <landau/base/error.h>
#include <landau/base/gemm.h>
#include <landau/base/panels.h>

namespace Landau
{
namespace
{
/// Numbers so much smaller than the largest are dropped in single precision, since subnormal ones
/// slow some processors.
constexpr double negligible = 1e-15;

template <class T>
using RowOfPanels = Panels<T, Gemm::max_blocks>;

/// @p product for kernels, with entries of type T.
template <class T>
RowOfPanels<T> panels_of(const BlockRow &product, const Rows<const T> src)
{
  require(product.matrices.size() <= Gemm::max_blocks, "A product has too many blocks.");
  RowOfPanels<T> panels = {src};
  for (const DeviceMatrix<double> *matrix : product.matrices) {
    panels.n_rows = matrix->n_rows;
    if constexpr (std::is_same_v<T, float>)
      panels.entries[panels.n_blocks] = matrix->rounded.data();
    else
      panels.entries[panels.n_blocks] = matrix->entries.data();
    panels.depths[panels.n_blocks++] = matrix->n_columns;
  }
  return panels;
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
  const int n_first = a.depth(), n_rows = n_first + b.depth();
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

  void run(const char *label, const int n_vertices) const
  {
    if constexpr (ColumnSums<T>::max_columns > 0)
      if (n_vertices > 0 && n_vertices <= ColumnSums<T>::max_columns)
        return for_each_index(
            label, round_up(a.n_panels(), a.group_size) / a.group_size,
            [=, this](const int i) { multiply_narrow(i * a.group_size, n_vertices); });
    constexpr int block_width = strips_per_block * strip_width;
    for_each_index(label, round_up(n_columns, block_width) / strip_width * a.n_panels(), *this);
  }

  LANDAU_INLINE void operator()(const int index) const
  {
    const int panel = index / strips_per_block % a.n_panels(),
              block = index / strips_per_block / a.n_panels();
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
    const auto x = a.template sums<n_vectors>(panel, column);
    if constexpr (is_butterfly)
      write(panel, column, x, b.template sums<n_vectors>(panel, column));
    else
      write(panel, column, x, x);
  }

  void multiply_narrow(const int first_panel, const int n_vertices) const
  {
    constexpr int group_size = RowOfPanels<T>::group_size;
    PanelSums<1, T> x[group_size], y[group_size];
    a.narrow_sums(x, first_panel, n_vertices);
    if constexpr (is_butterfly)
      b.narrow_sums(y, first_panel, n_vertices);
    for (int p = 0; p < group_size; ++p)
      write(first_panel + p, 0, x[p], y[p]);
  }

  template <class Sums>
  LANDAU_INLINE void write(const int panel, const int column, const Sums &x, const Sums &y) const
  {
    const int first = panel * panel_rows;
    x.for_each(a.n_rows - first, [&](const int i, const int v) LANDAU_INLINE_LAMBDA {
      if constexpr (is_butterfly) {
        const ButterflyRow row = rows[first + i];
        put(row.sum, column + v * simd_width<T>, x.rows[i][v] + y.rows[i][v]);
        put(row.difference, column + v * simd_width<T>,
            static_cast<T>(row.sign) * (x.rows[i][v] - y.rows[i][v]));
      } else
        put(first + i, column + v * simd_width<T>, x.rows[i][v]);
    });
  }

  Vector dst;
  int n_columns;
  bool add;
  RowOfPanels<T> a, b;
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
  std::vector<T> packed(stride * (round_up(n_rows, panel_rows) / panel_rows) + panel_padding);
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
    return PanelProduct<is_butterfly, double>{
        dst, columns.count, add, panels_of(a, a.src), panels_of(b, b.src), rows, nullptr}
        .run("Landau::Gemm::multiply", columns.n_vertices);
  const int stride = round_up(columns.stride, simd_width<float>);
  const Rows<float> src = rounded_sources.rows(a.depth() + b.depth() + 1, {stride, stride});
  double *sizes = column_sizes.reserve(stride);
  round_sources(src, sizes, a, b, columns);
  PanelProduct<is_butterfly, float>{
      dst,  columns.count, add, panels_of<float>(a, src), panels_of<float>(b, src.from(a.depth())),
      rows, sizes}
      .run("Landau::Gemm::multiply_rounded", columns.n_vertices);
}

void Gemm::multiply_butterfly(const Vector dst, const ButterflyRow *rows, const BlockRow &a,
                              const BlockRow &b, const Columns &columns, const bool add)
{
  multiply_panels<true>(dst, rows, a, b, columns, add);
}

#if !LANDAU_WITH_CUBLAS
struct Gemm::Library
{
};

Gemm::Gemm() = default;
Gemm::~Gemm() = default;

void Gemm::multiply(const Vector dst, const BlockRow &product, const Columns &columns,
                    const bool add)
{
  multiply_panels<false>(dst, nullptr, product, {}, columns, add);
}

void Gemm::multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                           const FloatPointer *src, const int *n_columns, const int size,
                           const int n_chunks) const
{
  constexpr int n_strips = chunk_width / simd_width<float>;
  for_each_index(
      "Landau::Gemm::multiply_chunks", n_chunks * n_strips, KOKKOS_LAMBDA(const int index) {
        const int chunk = index / n_strips, column = index % n_strips * simd_width<float>;
        const Panels<float, 1> matrix = {
            {src[chunk].address, chunk_width}, size, 1, {matrices[chunk].address}, {size}};
        const auto write = [&](const int panel, const PanelSums<1, float> &sums) {
          sums.for_each(size - panel * panel_rows, [&](const int i, int) LANDAU_INLINE_LAMBDA {
            float *address = dst[chunk].address + (panel * panel_rows + i) * chunk_width + column;
            *reinterpret_cast<Simd<float> *>(address) = sums.rows[i][0];
          });
        };
        if (n_columns[chunk] > ColumnSums<float>::max_columns)
          for (int panel = 0; panel < matrix.n_panels(); ++panel)
            write(panel, matrix.sums<1>(panel, column));
        else
          for (int first = 0; first < matrix.n_panels(); first += matrix.group_size) {
            PanelSums<1, float> sums[matrix.group_size];
            matrix.narrow_sums(sums, first, n_columns[chunk]);
            for (int p = 0; p < matrix.group_size; ++p)
              write(first + p, sums[p]);
          }
      });
}

DeviceMatrix<float> Gemm::invert(const std::string &label, HostMatrix matrix) const
{
  matrix.invert();
  for (int i = 0; i < matrix.n_rows(); ++i)
    for (int j = 0; j < matrix.n_columns(); ++j)
      if (std::abs(matrix(i, j)) < negligible * std::abs(matrix(i, i)))
        matrix(i, j) = 0;
  return {label, matrix};
}
#endif
} // namespace Landau
