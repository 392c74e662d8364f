#pragma once

#include <landau/base/error.h>
#include <landau/base/pack_team.h>
#include <landau/matrix_free/fe_evaluation.h>

namespace Landau
{
/// One Cartesian cell at a pack of vertices, as the `data` of an FEEvaluation. The lanes share
/// indices and geometry, so nothing is gathered.
template <int dim, int fe_degree>
struct BatchCell
{
  static constexpr int dimension = dim;
  static constexpr int degree = fe_degree;
  static constexpr int n_q_points_1d = degree + 1;
  static constexpr int n_components = 1;
  static constexpr bool is_face = false;
  static constexpr int n_q_points = power(n_q_points_1d, dim);
  static constexpr int pitch = n_q_points_1d;

  using number_type = double;
  using Shape = ShapeInfo<double, degree + 1, n_q_points_1d>;
  using Geometry = CellGeometry<dim, n_q_points, double, double>;
  using Team = SoloTeam;

  LANDAU_INLINE BatchCell(const PackTables<double> &tables, const Shape &shape, const int index)
      : shape(shape),
        geometry{GeometryKind::cartesian, tables.geometry + index * Geometry::cartesian_size,
                 tables.unit_weights, tables.unit_points},
        cell_index(index), tables(tables), entries(tables.entries + index * n_q_points)
  {
  }

  LANDAU_INLINE static constexpr bool is_collocated() { return false; }

  template <class Function>
  LANDAU_INLINE void for_each_quad_point(const Function &function) const
  {
    team.for_each<n_q_points>(function);
  }

  template <class Buffer, class T>
  LANDAU_INLINE void read(Buffer &values, int /*first*/, int /*component*/,
                          const Lanes<T> &src) const
  {
    // No branch stands between the plain loads, so they overlap.
    team.for_each<n_q_points>(
        [&](const int i) LANDAU_INLINE_LAMBDA { values[i] = src[std::max(entries[i], 0)]; });
    if (tables.packs[cell_index].has_negative_entries)
      team.for_each<n_q_points>([&](const int i) LANDAU_INLINE_LAMBDA {
        if (entries[i] < 0) {
          Pack sum = {};
          tables.constraints.for_each_term(
              entries[i], [&](const int dof, const double weight) { sum += weight * src[dof]; });
          values[i] = sum;
        }
      });
  }

  template <class Buffer>
  LANDAU_INLINE void distribute(const Lanes<double> &dst, const Buffer &values, int /*first*/,
                                int /*component*/) const
  {
    team.for_each<n_q_points>([&](const int i) LANDAU_INLINE_LAMBDA {
      const Pack value = values[i];
      tables.constraints.for_each_unknown(
          entries[i], [&](const int dof, const double weight)
                          LANDAU_INLINE_LAMBDA { dst.add(dof, weight * value); });
    });
  }

  /// What a cell adds to its nodes.
  using Sums = Tensor<n_q_points, Pack>;

  template <class Buffer>
  LANDAU_INLINE void distribute(Sums *dst, const Buffer &values, int /*first*/,
                                int /*component*/) const
  {
    team.for_each<n_q_points>([&](const int i) LANDAU_INLINE_LAMBDA { (*dst)[i] = values[i]; });
  }

  template <class Buffer>
  LANDAU_INLINE void read(Buffer &values, int /*first*/, int /*component*/,
                          const UnitVector &src) const
  {
    team.for_each<n_q_points>([&](const int i)
                                  LANDAU_INLINE_LAMBDA { values[i] = broadcast(i == src.index); });
  }

  template <class Collector, class Buffer>
  LANDAU_INLINE void distribute(const MatrixColumn<Collector> &dst, const Buffer &values,
                                int /*first*/, int /*component*/) const
  {
    tables.constraints.for_each_unknown(entries[dst.index], [&](const int column,
                                                                const double column_weight) {
      for (int i = 0; i < n_q_points; ++i)
        tables.constraints.for_each_unknown(entries[i], [&](const int row, const double weight) {
          dst.collector(row, column, weight * column_weight * values[i]);
        });
    });
  }

  const Shape &shape;
  Team team = {};
  const Geometry geometry;
  int cell_index;
  const PackTables<double> &tables;
  const int *entries;
};

/// The loop over cells for use inside a kernel, such as a whole Krylov solve.
template <int dim, int degree>
struct BatchCellLoop
{
  using Cell = BatchCell<dim, degree>;

  /// Calls functor(&cell, src, dst) for all cells. Workers share the cells of a colour, which have
  /// no unknown in common, so sums have a fixed order.
  template <class Team, class Functor, class Source>
  LANDAU_INLINE void operator()(const Team &team, const Functor &functor, const Source &src,
                                const Lanes<double> &dst) const
  {
    team.barrier();
    team.for_each_in_turns(
        n_cells, colours, [&](const int k) LANDAU_INLINE_LAMBDA { return cells[k]; },
        [&](int, const int index) LANDAU_INLINE_LAMBDA {
          const Cell cell(tables, shape, index);
          functor(&cell, src, dst);
        });
  }

  /// The same for a @p functor that distributes once. On a GPU only that waits for other colours.
  template <class Team, class Functor, class Source>
  LANDAU_INLINE void add_product(const Team &team, const Functor &functor, const Source &src,
                                 const Lanes<double> &dst) const
  {
    if constexpr (on_gpu) {
      team.barrier();
      team.for_each_in_turns(
          n_cells, colours,
          [&](const int k) LANDAU_INLINE_LAMBDA {
            const Cell cell(tables, shape, cells[k]);
            typename Cell::Sums sums;
            functor(&cell, src, &sums);
            return sums;
          },
          [&](const int k, const typename Cell::Sums &sums)
              LANDAU_INLINE_LAMBDA { Cell(tables, shape, cells[k]).distribute(dst, sums, 0, 0); });
    } else
      (*this)(team, functor, src, dst);
  }

  PackTables<double> tables;
  typename Cell::Shape shape;
  int n_cells;
  /// The cells by ascending colour, and that colour.
  const int *cells, *colours;
};

/// Applies a cell functor to a tile of vectors on one mesh, with vertices as lanes. It takes the
/// same functors as MatrixFree.
class BatchMatrixFree
{
public:
  explicit BatchMatrixFree(const MeshTables &mesh);

  template <int dim, int degree>
  BatchCellLoop<dim, degree> get_data() const
  {
    require(dim == mesh_dim && degree == mesh_degree, "A kernel of dimension ", dim, " and degree ",
            degree, " was run on a mesh of dimension ", mesh_dim, " and degree ", mesh_degree, ".");
    static const typename BatchCell<dim, degree>::Shape shape(gauss_rule(degree + 1).points);
    return {storage.tables(), shape, cells.extent_int(0), cells.data(), colours.data()};
  }

  /// Runs @p functor on all cells. What it distributes is added to @p dst.
  template <int dim, int degree, class Functor>
  void cell_loop(const Functor &functor, const ConstVector src, const Vector dst,
                 const Columns &columns) const
  {
    const BatchCellLoop<dim, degree> loop = get_data<dim, degree>();
    for_each_pack<4>(
        "Landau::BatchMatrixFree::cell_loop", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
          loop(team, functor, team.lanes(src), team.lanes(dst));
        });
  }

private:
  int mesh_dim, mesh_degree;
  PackStorage<double> storage;
  DeviceView<int *> cells, colours;
};
} // namespace Landau
