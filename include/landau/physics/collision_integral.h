#pragma once

#include <landau/physics/integral_sum.h>
#include <landau/physics/self_term.h>

namespace Landau
{
/// The linear map from nodal values F on a source grid to ∫U F' or ∫U ∇'F' at the points of a
/// target grid. F is a density in the source's coordinates; U and ∇' are in the target's.
class CollisionIntegral
{
public:
  virtual ~CollisionIntegral() = default;

  /// Adds the integral of @p src to @p sum. @p src is read before the call returns.
  virtual void add_to(IntegralSum &sum, ConstVector src) const = 0;
};

/// How the sum over points treats the singularity of U.
enum class NearField
{
  /// Coincident points skip each other.
  skip,
  /// For a grid with itself; see compute_self_terms().
  self_term,
  /// For two grids; see PointInteraction.
  smoothing
};

/// The geometry that fixes a CollisionIntegral.
template <class Kernel>
struct GridPair
{
  GridPair(const Kernel &kernel, const GridQuadrature &target, const GridQuadrature &source,
           const double ratio, const NearField near_field)
      : target(target), source(source),
        interaction{kernel, ratio,
                    near_field == NearField::smoothing
                        ? 0.8 / (std::max(target.mesh.degree, source.mesh.degree) + 1)
                        : 0}
  {
    if (near_field == NearField::self_term)
      self_terms = compute_self_terms(kernel, target);
  }

  PairTensors operator()(const int target_point, const int source_point) const
  {
    return !self_terms.empty() && target_point == source_point
               ? self_terms[target_point]
               : interaction(target.points[target_point], source.points[source_point]);
  }

  const GridQuadrature &target;
  const GridQuadrature &source;
  PointInteraction<Kernel> interaction;
  std::vector<PairTensors> self_terms;
};
} // namespace Landau
