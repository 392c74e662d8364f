#pragma once

#include <landau/physics/integral_cache.h>
#include <landau/physics/tile.h>

namespace Landau
{
/// The collision integrals between the grids of one tile at a time.
///
/// Where its vertices differ in the ratio of two scales, each table acts on sources that are zero
/// for the vertices of the others. All other tables are read once for all of them.
class TileIntegrals
{
public:
  /// An integral and what it is taken of on each grid. Either may be null.
  struct Request
  {
    Vector dst;
    std::function<ConstVector(int grid)> values;
    /// The target's own values, if they start so many rows that are free for those of other grids.
    Vector room = {};
    int n_room_rows = 0;
  };

  TileIntegrals(const Discretization &discretization, IntegralCache &cache)
      : discretization(discretization), cache(cache)
  {
  }

  void reinit(const Tile &tile);

  /// Sums over the source grids, at the points of @p target.
  void integrate(const PerPart<Request> &requests, const SpeciesLayout &target,
                 const Columns &columns, const IntegralSum::Mode &mode = {});

private:
  /// An integral, and the vertices whose source grid lies so many levels above the target grid.
  struct Share
  {
    const CollisionIntegral *integral;
    int n_levels;
  };

  const Discretization &discretization;
  IntegralCache &cache;
  /// As [target grid][source grid].
  std::vector<std::vector<std::vector<Share>>> shares;
  /// A row for each grid, if the vertices differ.
  Rows<const int> levels;
  PerPart<IntegralSum> sums;
  Workspace<int> level_storage{"Landau::TileIntegrals::levels"};
  Workspace<double> chosen_sources{"Landau::TileIntegrals::sources"};
};
} // namespace Landau
