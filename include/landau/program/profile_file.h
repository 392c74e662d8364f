#pragma once

#include <landau/simulation/settings.h>

#include <filesystem>

namespace Landau
{
/// Reads a CSV file with a row for each vertex into the profiles of @p settings, whose species must
/// have their names, and sets the number of vertices.
///
/// A column is "<species> <key>" or "electric field", in any letter case, or one of @p
/// ignored_columns. Throws an Error with the file, the line and the cause.
void read_profiles(const std::filesystem::path &path,
                   const std::vector<std::string> &ignored_columns, Settings &settings);
} // namespace Landau
