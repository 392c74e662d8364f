#pragma once

#include <landau/simulation/settings.h>

#include <iosfwd>

namespace Landau
{
/// Throws an Error with the estimate if @p n_vertices cannot fit in this machine's memory.
void require_memory(const Plasma &plasma, int n_vertices);

/// Writes a note for each value that is allowed, but likely a mistake.
void point_out_doubts(std::ostream &out, const Settings &settings);
} // namespace Landau
