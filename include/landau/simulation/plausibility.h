#pragma once

#include <landau/simulation/settings.h>

#include <iosfwd>

namespace Landau
{
/// Collective. Throws an Error with the estimate if the vertices and tables of its ranks cannot fit
/// in a machine's memory.
void require_memory(const Plasma &plasma, int n_vertices, double table_bytes = 0);

/// Writes a note for each value that is allowed, but likely a mistake.
void point_out_doubts(std::ostream &out, const Settings &settings);
} // namespace Landau
