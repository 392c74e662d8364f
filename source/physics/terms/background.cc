#include <landau/base/pack_team.h>
#include <landau/physics/maxwellian_diffusion.h>
#include <landau/physics/term.h>
#include <landau/physics/terms.h>

namespace Landau
{
namespace
{
/// Adds to the pointwise @p rows of all species, in mesh coordinates.
template <int dim>
void add_background(const Vector rows, const Background &background, const double given_logarithm,
                    const Discretization::Data &data, const Tile &tile)
{
  for_each_pack(
      "Landau::BackgroundTerm::add", tile.columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &species = data.species[team.task];
        Pack weight = {}, variance = {};
        for (int lane = 0; lane < lane_width; ++lane) {
          const int column = team.vertex + lane, vertex = tile.index(0, column);
          set_lane(
              weight, lane,
              background.weight(tile.population(data, team.task, column), vertex, given_logarithm));
          set_lane(variance, lane, background.variance(vertex));
        }
        const Pack s = team.lanes(tile.scales)[species.grid];
        variance /= s * s;
        const Pack strength = Constants::coulomb_strength * species.charge * species.charge /
                              (species.mass * species.mass) * weight / (s * s * s);
        // K = −(m/T) D v leaves a Maxwellian of this temperature alone.
        const Pack slope = divide_or_zero(broadcast(species.mass / background.mass), variance);
        team.for_each(species.first_point, species.first_point + species.n_points,
                      [&](const int q) {
                        const auto v = make_tensor<dim>(
                            [&](const int d) { return data.velocities[q][axis_of(dim, d)]; });
                        const double square = v.norm_square();
                        if (!(square > 0))
                          return;
                        const Diffusion unit = maxwellian_diffusion(broadcast(square), variance);
                        const Pack along = strength * unit.along, across = strength * unit.across;
                        const Pack radial = (along - across) * (1 / square);
                        constexpr Pointwise place(dim);
                        const Lanes<double> point = team.lanes(rows).from(place.n_rows * q);
                        for (int i = 0; i < dim; ++i) {
                          for (int j = i; j < dim; ++j)
                            point.add(place.diffusion + symmetric_index(dim, i, j),
                                      radial * (v[i] * v[j]) + (i == j ? across : Pack{}));
                          point.add(place.drag + i, -slope * along * v[i]);
                        }
                      });
      });
}

class BackgroundTerm : public Term
{
public:
  BackgroundTerm(const Background &particles, const double given_logarithm)
      : given_logarithm(given_logarithm)
  {
    background = particles;
    reads(particles.density);
    reads(particles.temperature);
  }

  bool is_reentrant() const override { return true; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override
  {
    (discretization.data.dim == 2 ? add_background<2>
                                  : add_background<3>)(sum.pointwise(), *background,
                                                       given_logarithm, discretization.data, tile);
  }

private:
  /// Or 0.
  double given_logarithm;
};
} // namespace

std::shared_ptr<Term> make_background(const Plasma &plasma, const Background &background)
{
  return std::make_shared<BackgroundTerm>(background, plasma.coulomb_logarithm.value_or(0));
}
} // namespace Landau
