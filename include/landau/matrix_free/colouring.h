#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <vector>

namespace Landau
{
/// A colour for each cell, such that cells of one colour have no unknown in common.
std::vector<int> colour_cells(const MeshTables &mesh);

/// For each cell, its unknowns in rising order.
std::vector<std::vector<int>> unknowns_of_cells(const MeshTables &mesh);
} // namespace Landau
