#pragma once

#include <landau/physics/integral_sum.h>
#include <landau/physics/relativistic_interaction.h>
#include <landau/physics/self_term.h>

namespace Landau
{
/// The two integrals. D has the rows [point][symmetric_index()], and K the rows [point][direction].
enum Part
{
  diffusion_part,
  drag_part
};

constexpr int n_components(const int dim, const int part)
{
  return part == diffusion_part ? n_symmetric(dim) : dim;
}

/// Something for each Part.
template <class T>
using PerPart = std::array<T, 2>;

/// The linear map from nodal values F on a source grid to ∫U F' and ∫U ∇'F' at the points of a
/// target grid. F is a density in the source's coordinates; U and ∇' are in the target's.
class CollisionIntegral
{
public:
  virtual ~CollisionIntegral() = default;

  /// Adds the integral of each of the @p sources that is not null to its sum. They are read before
  /// the call returns.
  virtual void add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const = 0;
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
struct GridPair
{
  /// @p ratio is the source's velocity scale over the target's, and @p exponent is
  /// Plasma::kernel_exponent. The self term is as exact as a fast sum of this @p tolerance needs.
  /// With @p relativity, in the target's coordinates, only a table can take the pair.
  GridPair(const GridQuadrature &target, const GridQuadrature &source, double ratio,
           NearField near_field, double exponent = -3, double tolerance = 0, double relativity = 0);

  PairTensors<double> operator()(int target_point, int source_point) const;

  const GridQuadrature &target;
  const GridQuadrature &source;
  double ratio;
  Interaction interaction;
  /// In the target's coordinates, but with their own weights.
  PointCloud sources;
  std::vector<SelfTerm> self_terms;
  std::optional<RelativisticInteraction> relativistic;
};
} // namespace Landau
