#pragma once

#include <landau/matrix_free/mesh_tables.h>
#include <landau/simulation/hdf5_file.h>

namespace Landau
{
/// Stores @p mesh in a new group @p name of @p parent, with one dataset for each member.
void write_mesh(const Hdf5Group &parent, const std::string &name, const MeshTables &mesh);

/// Reads what write_mesh() stored. Throws an Error unless it is a valid mesh.
MeshTables read_mesh(const Hdf5Group &parent, const std::string &name);

/// Writes a file that holds one mesh, as the group "mesh".
void write_mesh_file(const std::filesystem::path &path, const MeshTables &mesh);

/// Reads what write_mesh_file() wrote. This is how a build without deal.II gets its meshes.
MeshTables read_mesh_file(const std::filesystem::path &path);
} // namespace Landau
