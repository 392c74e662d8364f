#pragma once

#include <landau/base/shared_cache.h>
#include <landau/physics/collision_integral.h>
#include <landau/physics/discretization.h>

#include <compare>

namespace Landau
{
/// The collision integrals between the grids of a plasma, for each ratio of scales that has been
/// met: a table if that fits, and else a TreeSum.
class IntegralCache
{
public:
  /// From grid @p source to grid @p target, for the ratio that @p levels give.
  const CollisionIntegral &get(const Discretization &discretization, std::span<const int> levels,
                               int target, int source);

  /// Then several threads may call get() and use its integrals.
  static bool has_only_tables(const Discretization &discretization);

  /// The bytes of the tables of full rank that get() makes for all these sets of levels.
  static double least_memory(const Discretization &discretization,
                             std::span<const std::vector<int>> sets_of_levels);

private:
  struct Key
  {
    /// For target grid @p t and source grid @p s.
    Key(const Discretization &discretization, std::span<const int> levels, int t, int s);

    auto operator<=>(const Key &) const = default;

    int target_mesh, source_mesh;
    double ratio, relativity;
    NearField near_field;
  };

  std::unique_ptr<CollisionIntegral> make_integral(const Discretization &discretization,
                                                   const Key &key);

  SharedCache<Key, CollisionIntegral> integrals;
  std::optional<BoxSkeleton> skeleton;
};
} // namespace Landau
