#include <landau/physics/pointwise_term.h>
#include <landau/physics/terms.h>

namespace Landau
{
namespace
{
/// With p = u/c and τ = 6π ε0 (m c)³/(q⁴ B²):
///
///     dp_⊥/dt = −p_⊥ (1 + p_⊥²)/(γ τ),   dp_z/dt = −p_z p_⊥²/(γ τ).
struct Synchrotron
{
  KOKKOS_FUNCTION PointCoefficients operator()(const PhasePoint &p) const
  {
    constexpr double c = Constants::speed_of_light;
    const double charge = p.charge * Constants::elementary_charge, momentum = p.mass * c;
    const double strength = charge * charge * magnetic_field(p.vertex) / momentum;
    const double across = p.v_perpendicular * p.v_perpendicular / (c * c);
    const double gamma = lorentz_factor({{p.v_perpendicular, 0, p.v_parallel}}, 1 / (c * c));
    const double rate = strength * strength /
                        (6 * Constants::pi * Constants::vacuum_permittivity * momentum * gamma);
    return {.drag_r = -rate * p.v_perpendicular * (1 + across),
            .drag_z = -rate * p.v_parallel * across};
  }

  PerVertex magnetic_field;
};
} // namespace

std::shared_ptr<Term> make_synchrotron(const PerVertex &magnetic_field)
{
  std::shared_ptr<Term> term = make_term(Synchrotron{magnetic_field});
  term->reads(magnetic_field);
  return term;
}
} // namespace Landau
