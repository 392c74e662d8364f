#pragma once

#include <landau/simulation/hdf5_file.h>
#include <landau/simulation/settings.h>

namespace Landau
{
/// Stores the profiles in the group "profiles" of @p parent, and the rest as JSON in "settings".
void write_settings(const Hdf5Group &parent, const Settings &settings);

/// Reads what write_settings() stored, and validates it.
Settings read_settings(const Hdf5Group &parent);
} // namespace Landau
