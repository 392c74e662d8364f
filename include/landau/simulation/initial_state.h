#pragma once

#include <landau/simulation/grid_ladder.h>
#include <landau/simulation/settings.h>

namespace Landau
{
/// Makes the initial f of @p species proportional to @p shape, whose @p text is kept for the
/// record. The species needs a grid radius, and gets the temperatures and the drift of the shape
/// within it.
void set_formula(SpeciesSettings &species, int dimension, const std::string &text,
                 const std::function<double(const Velocity &)> &shape);

/// Sets the scales and levels of @p batch, for the vertices from Batch::first_vertex on. Returns
/// the footprints of the bi-Maxwellians with the initial moments.
std::vector<Footprint> place_initial_state(const Case &setup, const GridLadder &ladder,
                                           const Batch &batch);

/// Then sets f.
void fill_initial_state(const Case &setup, BatchOperator &batch_operator, const Batch &batch);

/// Whether a source feeds test particles in 2V. They do not spread each other, so their front stays
/// sharp as it crosses the grid, and they need no tables, so fine cells are cheap.
bool has_sharp_front(const Case &setup, const SpeciesSettings &species);

/// For each cell of @p grid, whether its nodes might miss a component of an initial f, a source, or
/// a tail that flows out. @p with_flanks asks for more in 2V, where the grid cannot shrink to fit
/// f: cells that also keep it positive.
std::vector<bool> find_wide_cells(const Case &setup, int grid, const Batch &batch,
                                  bool with_flanks = false);
} // namespace Landau
