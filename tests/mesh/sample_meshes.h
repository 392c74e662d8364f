#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <map>
#include <string>

namespace Landau::Testing
{
/// The meshes that tests/data holds, by file name.
std::map<std::string, MeshTables> make_sample_meshes();

/// [−1, 1]³ refined uniformly @p refinements times, and once more inside one octant.
MeshTables make_cube_mesh(int degree, int refinements);
} // namespace Landau::Testing
