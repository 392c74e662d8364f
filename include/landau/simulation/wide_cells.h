#pragma once

#include <landau/simulation/batch.h>
#include <landau/simulation/settings.h>

/// @file
/// What the settings ask of a mesh before there is an f to judge it by.

namespace Landau
{
/// Whether a source feeds test particles in 2V. They do not spread each other, so their front stays
/// sharp as it crosses the grid, and they need no tables, so fine cells are cheap.
bool has_sharp_front(const Case &setup, const SpeciesSettings &species);

enum class CellDemand
{
  /// Nodes see each component of an initial f, each source, and a tail that flows out.
  visible,
  /// In 2V, where a grid cannot shrink to fit f, cells also keep it positive.
  positive
};

/// For each cell of @p grid, whether it is too wide for @p demand at some vertex.
std::vector<bool> find_wide_cells(const Case &setup, int grid, const Batch &batch,
                                  CellDemand demand);
} // namespace Landau
