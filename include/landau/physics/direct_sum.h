#pragma once

#include <landau/base/pack_team.h>
#include <landau/physics/collision_integral.h>

namespace Landau
{
/// The integral as a sum over all pairs of points, with the kernel evaluated afresh. It stores
/// nothing of that size, and serves grids whose tables would not fit.
template <class Kernel>
class DirectSum : public CollisionIntegral
{
public:
  explicit DirectSum(const GridPair<Kernel> &pair)
      : interaction(pair.interaction),
        targets(to_device("Landau::DirectSum::targets", pair.target.points)),
        sources(to_device("Landau::DirectSum::sources", pair.source.points)),
        sample_starts(to_device("Landau::DirectSum::sample_starts", pair.source.sample_starts)),
        samples(to_device("Landau::DirectSum::samples", pair.source.samples)),
        self_terms(to_device("Landau::DirectSum::self_terms", pair.self_terms))
  {
  }

  void add_to(IntegralSum &sum, const ConstVector src) const override
  {
    const bool is_drag = sum.part() == IntegralSum::Part::drag;
    const Vector weighted = sum.scratch.rows(2 * sources.extent_int(0), sum.columns());
    interpolate(is_drag, weighted, src, sum.columns());
    add_pairs(is_drag, sum.result(), weighted, sum.columns());
  }

  /// Rows [point][2] of weight × (F, 0) or weight × ∇F.
  void interpolate(const bool is_drag, const Vector dst, const ConstVector src,
                   const Columns &columns) const
  {
    const int n_sources = sources.extent_int(0);
    const GridPoint *points = sources.data();
    const int *starts = sample_starts.data();
    const BasisSample *basis = samples.data();
    const double factor = is_drag ? 1 / interaction.ratio : 1;
    for_each_pack(
        "Landau::DirectSum::interpolate", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
          team.for_each(0, n_sources, [&](const int q) {
            Pack first = {}, second = {};
            for (int k = starts[q]; k < starts[q + 1]; ++k) {
              const Pack value = team.lanes(src)[basis[k].dof];
              first += (is_drag ? basis[k].d_r : basis[k].value) * value;
              second += (is_drag ? basis[k].d_z : 0) * value;
            }
            team.lanes(dst).set(2 * q, factor * points[q].weight * first);
            team.lanes(dst).set(2 * q + 1, factor * points[q].weight * second);
          });
        });
  }

  void add_pairs(const bool is_drag, const Vector dst, const ConstVector weighted,
                 const Columns &columns) const
  {
    const int n_sources = sources.extent_int(0), n_rows = is_drag ? 2 : 3;
    const GridPoint *target_points = targets.data(), *source_points = sources.data();
    const PairTensors *self = self_terms.size() > 0 ? self_terms.data() : nullptr;
    const PointInteraction<Kernel> tensors_of = interaction;
    for_each_pack(
        "Landau::DirectSum::add_pairs", columns, targets.extent_int(0),
        KOKKOS_LAMBDA(const PackTeam &team) {
          const int p = team.task;
          Pack sums[3] = {};
          team.for_each(0, n_sources, [&](const int q) {
            const PairTensors u =
                self && p == q ? self[p] : tensors_of(target_points[p], source_points[q]);
            const Pack first = team.lanes(weighted)[2 * q],
                       second = team.lanes(weighted)[2 * q + 1];
            sums[0] += is_drag ? u.drag_rr * first + u.rz * second : u.rr * first;
            sums[1] += is_drag ? u.drag_zr * first + u.zz * second : u.rz * first;
            sums[2] += u.zz * first;
          });
          const Lanes<double> result = team.lanes(dst).from(n_rows * p);
          for (int c = 0; c < n_rows; ++c) {
            const Pack total = team.sum(sums[c]);
            if (team.is_leader())
              result.add(c, total);
          }
        });
  }

private:
  PointInteraction<Kernel> interaction;
  DeviceView<GridPoint *> targets, sources;
  DeviceView<int *> sample_starts;
  DeviceView<BasisSample *> samples;
  DeviceView<PairTensors *> self_terms;
};
} // namespace Landau
