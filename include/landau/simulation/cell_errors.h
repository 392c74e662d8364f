#pragma once

#include <landau/simulation/survey.h>

namespace Landau
{
/// For each cell of @p grid, the largest error indicator of any species on it, over all vertices or
/// over @p vertices.
///
/// The indicator is the share of the species that the highest Legendre polynomials move about
/// within the cell,
///
///     |K| × rms(f − its projection on Q_(p−1)) × (1 + v²/⟨v²⟩) / 2n.
///
/// It counts density and energy alike, and falls as h^(p + dim).
std::vector<double> estimate_cell_errors(const Plasma &plasma, int grid, const Batch &batch,
                                         const Footprints &footprints,
                                         const std::optional<std::vector<int>> &vertices = {});
} // namespace Landau
