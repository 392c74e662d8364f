#pragma once

#include <landau/physics/tile.h>

namespace Landau
{
/// The density of the electrons of species @p a in Tile::f that are too fast for their own species'
/// friction to balance the field, and of those that have flowed out. It is zero for ions.
///
/// With E_c = n e³ lnΛ/(4π ε0² m c²), the critical u² is c²/(E/E_c − 1), or classically c² E_c/E.
LANDAU_INLINE double runaway_density(const Discretization::Data &data, const Tile &tile,
                                     const int a, const int vertex)
{
  const SpeciesLayout &layout = data.species[a];
  const Population electrons = tile.population(data, a, vertex);
  if (!electrons.is_electron())
    return 0;
  const double s = tile.scales(layout.grid, vertex);
  const double friction = 2 * Constants::coulomb_strength * electrons.density *
                          tile.coulomb_logarithms(a * data.n_species + a, vertex) /
                          (layout.mass * s * s);
  const double inverse_square =
      Constants::elementary_charge * tile.field(vertex).norm() / friction - layout.relativity;

  double density = tile.ledger ? 0 - tile.ledger(ledger_entry(a, Account::outflow), vertex) : 0;
  for (int i = layout.first_row; i < layout.first_row + layout.n_rows && inverse_square > 0; ++i)
    if (const double energy = data.nodes[i].energy();
        energy * (2 + layout.relativity * energy) * inverse_square > 1)
      density += data.integrals[i][Monomials::one] * tile.f(i, vertex);
  return density;
}
} // namespace Landau
