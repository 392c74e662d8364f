#pragma once

#include <landau/simulation/grid_transfer.h>
#include <landau/simulation/survey.h>

namespace Landau
{
/// Keeps the grids of each vertex at the size of the species that live on them.
///
/// A Maxwellian at rest wants the radius 5.5 √(T/m); drift, anisotropy and a tail ask for more. The
/// default mesh holds temperatures from 0.85 to 1.3 times the one that it was sized for. A grid
/// whose species have left that range moves to the nearest level of its ladder; see Batch.
///
/// A host code calls, between its steps,
///
///     survey.measure(footprints, batch);
///     ladder.follow(batch, footprints);
///
/// Batch::scale and Batch::level must not be empty.
class GridLadder
{
public:
  /// @p movable tells for each grid whether it follows its species.
  GridLadder(BatchOperator &batch_operator, std::vector<bool> movable);

  const std::vector<bool> &movable_grids() const { return movable; }

  /// Sets scales and levels for @p states, given as [vertex][species], and leaves f alone. The
  /// scale fits the grid of the lightest species exactly, or is 1 if some grid is not movable.
  /// Returns the footprints of the states on those grids.
  std::vector<Footprint> place(const Batch &batch, std::span<const BiMaxwellian> states) const;

  /// Moves the grids that no longer fit @p footprints, and returns how many. Each f keeps its
  /// density, momentum and both energies to round-off.
  int follow(const Batch &batch, const Footprints &footprints)
  {
    return make_moves(batch, plan(footprints));
  }

  /// A change of level, on one grid of some vertices.
  struct Move
  {
    int grid, shift;
    std::vector<int> vertices;
  };

  /// The two halves of follow(). A mesh that adapts does so in between.
  std::vector<Move> plan(const Footprints &footprints) const;
  int make_moves(const Batch &batch, std::span<const Move> moves);

private:
  const Plasma &plasma;
  std::vector<bool> movable;
  /// As (species).
  DeviceView<int *> grid_of_species;
  GridTransfer transfer;
};
} // namespace Landau
