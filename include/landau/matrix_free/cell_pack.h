#pragma once

#include <landau/base/cell_team.h>
#include <landau/matrix_free/pack_storage.h>
#include <landau/matrix_free/shape_info.h>

namespace Landau
{
/// A vector that is read without its constraints.
template <class Number>
struct PlainVector
{
  const Number *values;
};

/// Column @p index of the identity on a cell's entries.
struct UnitVector
{
  int index;
};

/// Takes column @p index of a cell's matrix through the constraints, and calls
/// collector(row, column, value) for each contribution to the global matrix.
template <class Collector>
struct MatrixColumn
{
  int index;
  const Collector &collector;
};

/// Neighbouring cells or boundary faces of one mesh, one in each lane: the `Data` of MatrixFree.
template <int dim, int fe_degree, int n_q, int fe_components, class Number, bool on_face = false>
class CellPack
{
public:
  static constexpr int dimension = dim;
  static constexpr int degree = fe_degree;
  static constexpr int n_q_points_1d = n_q;
  static constexpr int n_components = fe_components;
  static constexpr bool is_face = on_face;
  static constexpr int n_q_points = power(n_q, is_face ? dim - 1 : dim);
  static constexpr int n_nodes = power(degree + 1, dim);
  static constexpr int n_lanes = simd_width<Number>;

  using number_type = Number;
  using Value = Simd<Number>;
  using Shape = ShapeInfo<Number, degree + 1, n_q>;
  using Launch = CellLaunch<dim, n_q, n_components *(dim + 1), Number>;
  using Team = typename Launch::Team;
  static constexpr int pitch = Launch::pitch;

  LANDAU_INLINE CellPack(const PackTables<Number> &tables, const Shape &shape, const Team &team,
                         const int index)
      : shape(shape), team(team), cell_index(index), geometry(geometry_of(tables, index)),
        tables(tables), info(tables.packs[index])
  {
  }

  /// The index of point @p q of pack @p cell in PointValues.
  LANDAU_INLINE static std::size_t local_q_point_id(const int cell, const int q)
  {
    return static_cast<std::size_t>(cell) * n_q_points + q;
  }

  LANDAU_INLINE Tensor<dim, Value> get_quadrature_point(const int cell, const int q) const
  {
    return geometry_of(tables, cell).point(q);
  }

  LANDAU_INLINE unsigned boundary_id() const { return info.boundary_id; }
  LANDAU_INLINE bool is_collocated() const { return n_q == degree + 1 && shape.is_collocated; }

  /// Calls function(q) for each point.
  template <class Function>
  LANDAU_INLINE void for_each_quad_point(const Function &function) const
  {
    // In each copy of the loop the compiler knows the kind, so none has a branch.
    if (is_face || geometry.kind == GeometryKind::curved)
      team.template for_each<n_q_points>(function); // NOLINT(bugprone-branch-clone)
    else if (geometry.kind == GeometryKind::cartesian)
      team.template for_each<n_q_points>(function);
    else
      team.template for_each<n_q_points>(function);
    team.barrier();
  }

  /// Puts the nodal values of @p component at data[first].
  template <class Buffer, class Source>
  LANDAU_INLINE void read(Buffer &data, const int first, const int component,
                          const Source &src) const
  {
    gather(data, first, component, src);
    team.barrier();
    if constexpr (!std::is_same_v<Source, PlainVector<Number>>)
      interpolate<false>(data, first, component);
  }

  template <class Destination, class Buffer>
  LANDAU_INLINE void distribute(const Destination &dst, Buffer &data, const int first,
                                const int component) const
  {
    interpolate<true>(data, first, component);
    const int *entries = entries_of(cell_index, component);
    // A GPU thread has one lane, and a branch costs it less than a second loop.
    if (!on_gpu && std::is_pointer_v<Destination> && !info.has_negative_entries)
      for_each_node([&](const int i, const int place) LANDAU_INLINE_LAMBDA {
        prefetch(dst, entries, i);
        // With all addresses known first, no load waits to learn where an earlier store goes.
        const auto dofs =
            make_tensor<n_lanes>([&](const int lane) { return entries[i * n_lanes + lane]; });
        LANDAU_UNROLL
        for (int lane = 0; lane < n_lanes; ++lane)
          add(dst, lane, dofs[lane], get_lane(data[first + place], lane));
      });
    else
      for_each_entry(entries,
                     [&](const int entry, const int place, const int lane) LANDAU_INLINE_LAMBDA {
                       const Number value = get_lane(data[first + place], lane);
                       tables.constraints.for_each_unknown(
                           entry, [&](const int dof, const Number weight) LANDAU_INLINE_LAMBDA {
                             add(dst, lane, dof, weight * value);
                           });
                     });
  }

  const Shape &shape;
  const Team &team;
  const int cell_index;
  const CellGeometry<dim, n_q_points, Value, Number> geometry;

private:
  LANDAU_INLINE static CellGeometry<dim, n_q_points, Value, Number>
  geometry_of(const PackTables<Number> &tables, const int pack)
  {
    return {is_face ? GeometryKind::curved : tables.packs[pack].kind,
            reinterpret_cast<const Value *>(tables.geometry) + tables.packs[pack].geometry,
            tables.unit_weights, tables.unit_points};
  }

  LANDAU_INLINE const int *entries_of(const int pack, const int component) const
  {
    return tables.entries + (std::ptrdiff_t{pack} * n_components + component) * n_nodes * n_lanes;
  }

  /// Calls function(node, its place in an array of the buffer).
  template <class Function>
  LANDAU_INLINE void for_each_node(const Function &function) const
  {
    team.template for_each<n_nodes>(
        [&](const int i) LANDAU_INLINE_LAMBDA { function(i, spread<dim, degree + 1, pitch>(i)); });
  }

  /// Asks a CPU for the geometry, the next pack's share of @p vector, and the entries of the pack
  /// after that. One lane for each node finds nearly all cache lines.
  template <class Vector>
  LANDAU_INLINE void prefetch([[maybe_unused]] const Vector &vector,
                              [[maybe_unused]] const int *entries,
                              [[maybe_unused]] const unsigned node) const
  {
#if !LANDAU_ON_GPU
    if constexpr (std::is_pointer_v<Vector>) {
      __builtin_prefetch(geometry.data + node % 16);
      constexpr int pack_size = n_components * n_nodes * n_lanes;
      __builtin_prefetch(vector + entries[pack_size + node * n_lanes + node % n_lanes]);
      __builtin_prefetch(entries + 2 * pack_size + node * n_lanes);
    }
#endif
  }

  /// Calls function(entry, place, lane). A CPU keeps this slow path short, as one loop.
  template <class Function>
  LANDAU_INLINE void for_each_entry(const int *entries, const Function &function) const
  {
    team.template for_each<n_nodes * n_lanes>([&](const unsigned k) LANDAU_INLINE_LAMBDA {
      function(entries[k], spread<dim, degree + 1, pitch>(k / n_lanes), k % n_lanes);
    });
  }

  template <class Buffer>
  LANDAU_INLINE void gather_entries(Buffer &data, const int first, const int *entries,
                                    const Number *src) const
  {
    // No branch stands between the plain loads, so they overlap.
    const auto load = [&](const bool may_be_negative) LANDAU_INLINE_LAMBDA {
      for_each_node([&](const int i, const int place) LANDAU_INLINE_LAMBDA {
        prefetch(src, entries, i);
        data[first + place] = make_simd<Number>([&](const int lane) LANDAU_INLINE_LAMBDA {
          const int entry = entries[i * n_lanes + lane];
          return src[may_be_negative && entry < 0 ? 0 : entry];
        });
      });
    };
    if (!on_gpu && !info.has_negative_entries)
      return load(false);
    load(true);
    if (info.has_negative_entries)
      for_each_entry(
          entries, [&](const int entry, const int place, const int lane) LANDAU_INLINE_LAMBDA {
            if (entry < 0) {
              Number sum = 0;
              tables.constraints.for_each_term(
                  entry, [&](const int dof, const Number weight) { sum += weight * src[dof]; });
              set_lane(data[first + place], lane, sum);
            }
          });
  }

  template <class Buffer>
  LANDAU_INLINE void gather(Buffer &data, const int first, const int component,
                            const Number *src) const
  {
    gather_entries(data, first, entries_of(cell_index, component), src);
  }

  template <class Buffer>
  LANDAU_INLINE void gather(Buffer &data, const int first, const int component,
                            const PlainVector<Number> &src) const
  {
    gather_entries(data, first, entries_of(info.plain_pack, component), src.values);
  }

  template <class Buffer>
  LANDAU_INLINE void gather(Buffer &data, const int first, const int component,
                            const UnitVector &src) const
  {
    for_each_node([&](const int i, const int place) LANDAU_INLINE_LAMBDA {
      data[first + place] = Value{} + Number(component * n_nodes + i == src.index);
    });
  }

  LANDAU_INLINE static void add(Number *dst, int /*lane*/, const int dof, const Number value)
  {
    add_shared(dst[dof], value);
  }

  template <class Collector>
  LANDAU_INLINE void add(const MatrixColumn<Collector> &dst, const int lane, const int row,
                         const Number value) const
  {
    tables.constraints.for_each_unknown(
        entries_of(cell_index, 0)[dst.index * n_lanes + lane],
        [&](const int column, const Number weight) { dst.collector(row, column, weight * value); });
  }

  template <bool transpose, class Buffer>
  LANDAU_INLINE void interpolate(Buffer &data, const int first, const int component) const
  {
    if (dim > 1 && info.block_hangs)
      interpolate_hanging_nodes<dim, pitch, transpose>(
          team, shape.to_lower_half,
          reinterpret_cast<const Simd<HangingBits<Number>> *>(
              tables.hanging_masks)[cell_index * n_components + component],
          info.hanging_lines, data, first);
  }

  const PackTables<Number> &tables;
  const PackInfo info;
};
} // namespace Landau
