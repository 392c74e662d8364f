#include <landau/physics/pointwise_term.h>
#include <landau/physics/terms.h>

namespace Landau
{
namespace
{
struct Loss
{
  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    return {.loss_rate = p.species == species ? rate(p.vertex) : 0};
  }

  int species;
  PerVertex rate;
};

/// The rate rises smoothly through the shell, so that nothing is reflected. It is sized to leave
/// exp(−attenuation) of what the field or the species' own collisions push through.
struct Outflow
{
  static constexpr double attenuation = 10, typical_logarithm = 15;

  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    const double width = (outflow_margin - 1) * speed;
    const double depth =
        (std::sqrt(p.v_perpendicular * p.v_perpendicular + p.v_parallel * p.v_parallel) - speed) /
        width;
    if (p.species != species || depth <= 0)
      return {};
    const double charges = p.charge * p.charge / (p.mass * speed);
    const double push =
        std::abs(p.charge) * Constants::elementary_charge / p.mass * p.electric_field.norm() +
        2 * Constants::coulomb_strength * typical_logarithm * charges * charges * p.density;
    return {.loss_rate = 3 * attenuation * push / width * std::fmin(depth * depth, 1.)};
  }

  int species;
  double speed;
};
} // namespace

std::shared_ptr<Term> make_loss(const int species, const PerVertex &rate)
{
  std::shared_ptr<Term> term = make_term(Loss{species, rate});
  term->reads(rate);
  return term;
}

std::shared_ptr<Term> make_outflow(const int species, const double speed)
{
  return make_term(Outflow{species, speed}, Account::outflow);
}
} // namespace Landau
