#pragma once

#include <landau/simulation/communicator.h>
#include <landau/simulation/grid_ladder.h>

namespace Landau
{
/// Adapts the meshes of a Case: those of grids without SpeciesSettings::grid_levels.
///
/// All vertices share a mesh, so it serves the one that needs most. Calls are collective, and all
/// ranks get the same meshes.
class CaseMeshes
{
public:
  /// Without a @p refiner the meshes stay as they are.
  CaseMeshes(Case &setup, MeshRefiner refiner);

  /// Refines until the initial state of every vertex meets the tolerance.
  void resolve_initial_state();

  /// Drops the moves that would harm a species with several components, which its moments do not
  /// describe: its grid never shrinks, and grows only with a mesh that adapts.
  void drop_harmful(std::vector<GridLadder::Move> &moves) const;

  /// Adapts to @p batch as it is, and as it will be after @p moves. Tells whether a mesh has
  /// changed.
  bool adapt(const Batch &batch, const Footprints &footprints,
             std::span<const GridLadder::Move> moves, bool may_coarsen);

private:
  struct Grid
  {
    bool adapts = false, has_one_peak = true, has_formula = false;
    /// For a source or a tail, which the errors of the moment may not show.
    bool keeps_cells = false;
    /// Tighter than the case's if a component is weak.
    AdaptationControl control;
  };

  /// The errors of the initial state on the present meshes, for each grid.
  std::vector<CellErrors> estimate_initial_errors() const;

  bool adapt_grid(int grid, std::span<const CellErrors> errors, bool may_coarsen);

  Case &setup;
  MeshRefiner refiner;
  Communicator communicator;
  std::vector<Grid> grids;
  /// Of the default mesh, once it is known.
  int least_cells = 0;
};
} // namespace Landau
