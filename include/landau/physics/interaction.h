#pragma once

#include <landau/physics/point_interaction.h>

namespace Landau
{
/// One of the interactions whose kernels are compiled, for code that is not a template.
class Interaction
{
public:
  /// Coulomb's law for the @p exponent −3, and else a PowerLawKernel.
  Interaction(const int dim, const double exponent, const double smoothing = 0)
      : dim(dim), exponent(exponent), smoothing(smoothing)
  {
  }

  /// Calls visitor(the PointInteraction).
  template <class Visitor>
  auto visit(const Visitor &visitor) const
  {
    if (dim == 2)
      return visitor(PointInteraction<2, CoulombKernel>{{}, smoothing});
    if (exponent == -3)
      return visitor(PointInteraction<3, CoulombKernel>{{}, smoothing});
    return visitor(PointInteraction<3, PowerLawKernel>{{exponent}, smoothing});
  }

  PairTensors<double> operator()(const GridPoint &target, const GridPoint &source) const
  {
    return visit([&](const auto &pair) {
      return pair(TargetPoint<double>{target.v, target.cell_width}, source);
    });
  }

  double homogeneity() const
  {
    return visit([](const auto &pair) { return pair.kernel.homogeneity(); });
  }

  /// The distance over the smaller cell width, up to which U is smoothed.
  double smoothed_distance() const { return PointInteraction<3, CoulombKernel>::reach * smoothing; }

  int dim;
  double exponent, smoothing;
};
} // namespace Landau
