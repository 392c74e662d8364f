#pragma once

#include <landau/matrix_free/fe_evaluation.h>
#include <landau/matrix_free/point_values.h>

namespace Landau
{
/// The cells or the boundary faces of a MatrixFree, in packs of the CellPack type @p Data.
template <class Data>
class PackLoop
{
public:
  using Number = typename Data::number_type;
  static constexpr int dim = Data::dimension;

  PackLoop(const SpaceTables &space, const CellList &list)
      : storage(space, list, {Data::n_lanes, Data::Launch::cells_per_block, true}),
        shape(space.rule.points)
  {
  }

  /// Calls functor(data, src, dst) for each pack, in one kernel.
  template <class Functor>
  void run(const Functor &functor, const Number *src = nullptr, Number *dst = nullptr,
           const Phases &phases = {}) const
  {
    constexpr int n_evaluators = [] {
      if constexpr (requires { Functor::n_evaluators; })
        return Functor::n_evaluators;
      else
        return 1;
    }();
    Data::Launch::template run<n_evaluators>(
        Data::is_face ? "Landau::MatrixFree::boundary_loop" : "Landau::MatrixFree::cell_loop",
        storage.first_pack(phases.begin), storage.first_pack(phases.end),
        Kernel<Functor>{functor, src, dst, storage.tables(), shape});
  }

  /// Zero at each point.
  PointValues<Number> make_point_values(const int n_sets = 1) const
  {
    return PointValues<Number>(
        DeviceView<Number *>("Landau::PointValues::values", n_sets * n_points()));
  }

  /// function(x) at each point, for a function on the host that takes Coordinates.
  template <class Function>
  PointValues<Number> tabulate(const Function &function) const
  {
    const PointValues<Number> points = make_point_values(dim);
    run(CollectPoints{points, n_points() / Data::n_lanes});
    const std::vector<Number> x = to_host(points.values);
    std::vector<Number> values(n_points());
    for (std::size_t k = 0; k < values.size(); ++k) {
      Coordinates point = {};
      for (int d = 0; d < dim; ++d)
        point[d] = x[d * values.size() + k];
      values[k] = function(point);
    }
    return PointValues<Number>(to_device("Landau::PointValues::values", values));
  }

  PackStorage<Number> storage;

  // These are public because CUDA kernels cannot have private types.
  template <class Functor>
  struct Kernel
  {
    LANDAU_INLINE void operator()(const typename Data::Team &team, const int pack) const
    {
      const Data data(tables, shape, team, pack);
      functor(&data, src, dst);
    }

    Functor functor;
    const Number *src;
    Number *dst;
    PackTables<Number> tables;
    typename Data::Shape shape;
  };

  struct CollectPoints
  {
    LANDAU_INLINE void operator()(const Data *data, const Number *, Number *) const
    {
      data->for_each_quad_point([&](const int q) {
        for (int d = 0; d < dim; ++d)
          points[d * stride + data->local_q_point_id(data->cell_index, q)] =
              data->geometry.point(q)[d];
      });
    }

    PointValues<Number> points;
    std::size_t stride;
  };

private:
  std::size_t n_points() const
  {
    return Data::local_q_point_id(storage.n_packs(), 0) * Data::n_lanes;
  }

  typename Data::Shape shape;
};
} // namespace Landau
