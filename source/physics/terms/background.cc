#include <landau/physics/maxwellian_diffusion.h>
#include <landau/physics/pointwise_term.h>
#include <landau/physics/terms.h>

namespace Landau
{
namespace
{
struct BackgroundCollisions
{
  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    const double variance = background.variance(p.vertex);
    const double strength =
        Constants::coulomb_strength * p.charge * p.charge / (p.mass * p.mass) *
        background.weight({p.mass, p.charge, p.density, p.temperature}, p.vertex, given_logarithm);
    const double r = p.velocity[0], phi = p.velocity[1], z = p.velocity[2],
                 square = p.velocity.norm_square();
    if (!(square > 0))
      return {};
    const Diffusion unit = variance > 0 ? maxwellian_diffusion(std::sqrt(square), variance)
                                        : Diffusion{0, 1 / std::sqrt(square)};
    const double along = strength * unit.along, across = strength * unit.across;
    // K = −(m/T) D v leaves a Maxwellian of this temperature alone.
    const double friction = variance > 0 ? along * p.mass / (background.mass * variance) : 0;
    return {.diffusion_rr = (along * r * r + across * (phi * phi + z * z)) / square,
            .diffusion_rz = (along - across) * r * z / square,
            .diffusion_zz = (along * z * z + across * (r * r + phi * phi)) / square,
            .drag_r = -friction * r,
            .drag_z = -friction * z,
            .diffusion_r_phi = (along - across) * r * phi / square,
            .diffusion_phi_phi = (along * phi * phi + across * (r * r + z * z)) / square,
            .diffusion_phi_z = (along - across) * phi * z / square,
            .drag_phi = -friction * phi};
  }

  Background background;
  double given_logarithm;
};
} // namespace

std::shared_ptr<Term> make_background(const Plasma &plasma, const Background &background)
{
  std::shared_ptr<Term> term =
      make_term(BackgroundCollisions{background, plasma.coulomb_logarithm.value_or(0)});
  term->reads(background.density);
  term->reads(background.temperature);
  term->background = background;
  return term;
}
} // namespace Landau
