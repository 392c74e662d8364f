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
        team.lanes(acceleration)
            .add(team.task, species.charge * Constants::elementary_charge / species.mass *
                                team.lanes(tile.electric_field)[0] /
                                team.lanes(tile.scales)[species.grid]);
      });
}
} // namespace Landau
