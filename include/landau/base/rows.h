#pragma once

#include <landau/base/simd.h>

#include <utility>

namespace Landau
{
/// A view of an array with one column for each vertex of a tile. The vertex runs fastest, so a Pack
/// holds one row of neighbouring vertices and a matrix acts on all vertices in one product.
template <class T>
struct Rows
{
  T *data = nullptr;
  int stride = 0;

  LANDAU_INLINE T &operator()(const int row, const int vertex) const
  {
    return data[std::ptrdiff_t{row} * stride + vertex];
  }

  /// The rows from @p row on.
  LANDAU_INLINE Rows from(const int row) const { return {&(*this)(row, 0), stride}; }

  LANDAU_INLINE explicit operator bool() const { return data != nullptr; }

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T> && !std::is_const_v<T>>>
  LANDAU_INLINE operator Rows<U>() const
  {
    return {data, stride};
  }
};

using Vector = Rows<double>;
using ConstVector = Rows<const double>;

/// Of a product that may be a little wrong, such as that with a small change.
enum class Precision
{
  full,
  /// At least that of `float`.
  single
};

/// The columns of a tile that are in use.
struct Columns
{
  /// A multiple of pack_width. It shrinks as the last vertices of a tile retire.
  int count = 0;
  int stride = 0;
  /// The columns after these repeat the last vertex.
  int n_vertices = 0;

  static Columns for_vertices(const int n_vertices)
  {
    const int count = round_up(n_vertices, pack_width);
    // With an odd number of cache lines from row to row, a column uses all sets of a CPU's cache.
    return {count, !on_gpu && count % 16 == 0 ? count + 8 : count, n_vertices};
  }
};

/// Work space that grows on demand and is never initialized.
template <class T>
class Workspace
{
public:
  explicit Workspace(std::string label) : label(std::move(label)) {}

  /// Room for @p size entries. Their values last until a call asks for more.
  T *reserve(const std::size_t size)
  {
    if (storage.size() < size) {
      storage = {};
      storage = allocate<T *>(label, size);
    }
    return storage.data();
  }

  Rows<T> rows(const int n_rows, const Columns &columns)
  {
    return {reserve(static_cast<std::size_t>(n_rows) * columns.stride), columns.stride};
  }

  const T *upload(const std::vector<T> &values)
  {
    copy_to_device(reserve(values.size()), values.data(), values.size());
    return storage.data();
  }

private:
  std::string label;
  DeviceView<T *> storage;
};

/// The first @p n_rows rows on the host, with the same stride.
template <class T>
std::vector<std::remove_const_t<T>> to_host(const Rows<T> &rows, const int n_rows)
{
  return to_host(DeviceView<T *>(rows.data, static_cast<std::size_t>(n_rows) * rows.stride));
}

/// dst = factor × src, or zero if there is no @p src.
void assign(Vector dst, int n_rows, const Columns &columns, ConstVector src = {},
            double factor = 1);

/// dst += factor × src.
void add(Vector dst, int n_rows, const Columns &columns, ConstVector src, double factor = 1);

/// Copies the last vertex to the columns after it.
void fill_idle_columns(Vector rows, int n_rows, const Columns &columns);
} // namespace Landau
