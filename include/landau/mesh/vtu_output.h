#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace Landau
{
/// Writes functions on a velocity mesh as a VTU file, with @p velocity_scale times the mesh's
/// coordinates.
///
/// @p values holds the unknowns of one function for each of @p names. They are written as given, in
/// single precision, so divide a Batch's F by @p velocity_scale³ to see f. Each cell is subdivided
/// to show the polynomial inside it.
void write_vtu(const std::filesystem::path &path, const MeshTables &mesh, double velocity_scale,
               const std::vector<std::string> &names,
               const std::vector<std::span<const double>> &values, double time);

/// Writes the index that makes VTU files a time series. File names are relative to the index.
void write_pvd(const std::filesystem::path &path,
               const std::vector<std::pair<double, std::string>> &times_and_files);
} // namespace Landau
