#pragma once

#include <landau/simulation/settings.h>

#include <functional>

namespace Landau
{
/// Gives the mesh of radius 1 for a value of SpeciesSettings::grid_levels.
using MeshMaker = std::function<MeshTables(std::optional<int> levels)>;

/// Validates @p settings and gives each species a grid.
///
/// Species with the same radius and levels share a grid. Those without a radius share one if their
/// masses are nearly equal and their temperatures will stay so, as for the charge states of an
/// impurity: the cost of a step grows with the square of the number of grids.
Case make_case(Settings settings, const MeshMaker &make_mesh);

/// Tells for each grid whether it follows its species; see GridLadder.
std::vector<bool> find_movable_grids(const Case &setup);
} // namespace Landau
