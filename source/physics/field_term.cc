#include <landau/base/pack_team.h>
#include <landau/physics/constants.h>
#include <landau/physics/field_term.h>

namespace Landau
{
void FieldTerm::add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                                       const Tile &tile)
{
  const Vector acceleration = sum.acceleration();
  const SpeciesLayout *layouts = discretization.data.species;
  for_each_pack<1>(
      "Landau::FieldTerm::add", tile.columns, discretization.data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &species = layouts[team.task];
        const Pack per_field = species.charge * Constants::elementary_charge / species.mass /
                               team.lanes(tile.scales)[species.grid];
        for (int d = 0; d < 3; ++d)
          team.lanes(acceleration)
              .add(3 * team.task + d, per_field * team.lanes(tile.electric_field)[d]);
      });
}
} // namespace Landau
