#pragma once

#include <landau/base/rows.h>

#include <cstring>

/// @file
/// How Gemm stores a matrix, and the inner loops of its products.

namespace Landau
{
/// A matrix is stored as panels of this many rows, each column by column. The sums for a panel and
/// two vectors of columns fill the registers.
inline constexpr int panel_rows = LANDAU_WITH_CUBLAS ? 1 : LANDAU_SIMD_BYTES == 64 ? 12 : 6;

/// Entries from one panel to the next. cuBLAS is faster on aligned rows.
LANDAU_INLINE constexpr int panel_stride(const int n_columns)
{
  return round_up(n_columns, LANDAU_WITH_CUBLAS ? 4 : 1) * panel_rows;
}

/// Entries after the last panel, which ColumnSums reads and ignores.
inline constexpr int panel_padding = simd_width<float>;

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

/// The sums of neighbouring panels for one column. Here the lanes are rows, so that a few columns
/// cost no more than reading the matrix. Each sum has the order, and so the bits, of PanelSums.
template <class T>
struct ColumnSums
{
  using Number = Simd<T>;

  static constexpr int width = simd_width<T>, n_vectors = round_up(panel_rows, width) / width;
  /// Enough for no addition to wait for the one before.
  static constexpr int n_panels = std::max(8 / n_vectors, 1);
  /// PanelSums are faster for more.
  static constexpr int max_columns = on_gpu ? 0 : panel_rows / n_vectors / 3;

  /// Panels after the first @p n_left repeat the last of those.
  LANDAU_INLINE void add_product(const T *first_panel, const int n_left, const int depth,
                                 const Rows<const T> src)
  {
    const T *panels[n_panels];
    Number sums[n_panels][n_vectors];
    for_each([&](const int p, const int v) LANDAU_INLINE_LAMBDA {
      panels[p] = first_panel + std::ptrdiff_t{std::min(p, n_left - 1)} * panel_stride(depth);
      sums[p][v] = rows[p][v];
    });
    for (int k = 0; k < depth; ++k)
      for_each([&](const int p, const int v) LANDAU_INLINE_LAMBDA {
        Number entries;
        std::memcpy(&entries, panels[p] + k * panel_rows + v * width, sizeof(Number));
        sums[p][v] += entries * src(k, 0);
      });
    for_each([&](const int p, const int v) LANDAU_INLINE_LAMBDA { rows[p][v] = sums[p][v]; });
  }

  /// Writes the lanes of @p dst from @p column on, so that idle ones repeat the last column.
  LANDAU_INLINE void spread(PanelSums<1, T> (&dst)[n_panels], const int column) const
  {
    const auto is_written = make_simd<T>([](const int lane) { return T(lane); }) >= T(column);
    for (int p = 0; p < n_panels; ++p)
      dst[p].for_each(panel_rows, [&](const int i, int) LANDAU_INLINE_LAMBDA {
        Number &row = dst[p].rows[i][0];
        row = is_written ? get_lane(rows[p][i / width], i % width) - Number{} : row;
      });
  }

  template <class Visitor>
  LANDAU_INLINE static void for_each(const Visitor &visit)
  {
    LANDAU_UNROLL
    for (int k = 0; k < n_panels * n_vectors; ++k)
      visit(k / n_vectors, k % n_vectors);
  }

  Number rows[n_panels][n_vectors] = {};
};

/// Matrices of equal height side by side, and the rows that they act on.
template <class T, int max_blocks>
struct Panels
{
  static constexpr int group_size = ColumnSums<T>::n_panels;

  LANDAU_INLINE int n_panels() const { return round_up(n_rows, panel_rows) / panel_rows; }

  template <int n_vectors>
  LANDAU_INLINE PanelSums<n_vectors, T> sums(const int panel, const int column) const
  {
    PanelSums<n_vectors, T> result;
    for_each_block(panel, column,
                   [&](const T *first, const int depth, const Rows<const T> x)
                       LANDAU_INLINE_LAMBDA { result.add_product(first, depth, x); });
    return result;
  }

  /// The same for the panels from @p panel on, if only the first @p n_columns count.
  LANDAU_INLINE void narrow_sums(PanelSums<1, T> (&result)[group_size], const int panel,
                                 const int n_columns) const
  {
    for (int column = 0; column < n_columns; ++column) {
      ColumnSums<T> sums;
      for_each_block(
          panel, column,
          [&](const T *first, const int depth, const Rows<const T> x)
              LANDAU_INLINE_LAMBDA { sums.add_product(first, n_panels() - panel, depth, x); });
      sums.spread(result, column);
    }
  }

  template <class Visitor>
  LANDAU_INLINE void for_each_block(const int panel, const int column, const Visitor &visit) const
  {
    Rows<const T> x = {&src(0, column), src.stride};
    for (int b = 0; b < n_blocks; x = x.from(depths[b++]))
      visit(entries[b] + std::ptrdiff_t{panel} * panel_stride(depths[b]), depths[b], x);
  }

  Rows<const T> src;
  int n_rows = 0, n_blocks = 0;
  const T *entries[max_blocks] = {};
  int depths[max_blocks] = {};
};
} // namespace Landau
