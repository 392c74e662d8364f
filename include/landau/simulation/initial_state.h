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
} // namespace Landau
