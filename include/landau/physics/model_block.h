#pragma once

#include <landau/base/host_matrix.h>
#include <landau/physics/coefficients.h>
#include <landau/physics/tile.h>

#include <cstdint>

/// @file
/// A model of one species' block M + step × A that few numbers describe, so that many species and
/// vertices share it. The species is a Maxwellian, and its partners are sorted into four kinds by
/// their thermal speed: at rest, slower, equally fast, and much faster. The four strengths, the
/// temperature and the acceleration are rounded on logarithmic scales and packed into a key.

namespace Landau
{
/// Larger keys belong to more collisional blocks.
using ModelKey = std::int64_t;

/// A row of keys for each species.
void compute_model_keys(Rows<ModelKey> keys, const Discretization &discretization, const Tile &tile,
                        ConstVector acceleration);

/// The block of @p key, for a species with the given layout on @p grid.
HostMatrix assemble_model_block(ModelKey key, const SpeciesLayout &layout,
                                const GridQuadrature &grid);
} // namespace Landau
