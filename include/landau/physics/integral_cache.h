#pragma once

#include <landau/base/shared_cache.h>
#include <landau/physics/collision_integral.h>
#include <landau/physics/discretization.h>

#include <tuple>

namespace Landau
{
/// The collision integrals between the grids of a plasma, for each ratio of scales that has been
/// met: a table if that fits, and else a TreeSum.
class IntegralCache
{
public:
  /// As [target grid][source grid].
  using Selection = std::vector<std::vector<const CollisionIntegral *>>;

  /// Finds or builds those for the ratios that @p levels give.
  Selection select(const Discretization &discretization, std::span<const int> levels);

  /// Then several threads may call select() and use its integrals.
  static bool has_only_tables(const Discretization &discretization);

private:
  std::unique_ptr<CollisionIntegral> make_integral(const Plasma &plasma,
                                                   const GridQuadrature &target,
                                                   const GridQuadrature &source, double ratio,
                                                   NearField near_field, double relativity);

  /// Target mesh, source mesh, treatment of the near field, ratio of scales, and relativity.
  using Key = std::tuple<int, int, NearField, double, double>;
  SharedCache<Key, CollisionIntegral> integrals;
  std::optional<BoxSkeleton> skeleton;
};
} // namespace Landau
