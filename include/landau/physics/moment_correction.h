#pragma once

#include <landau/physics/kinetic_equation.h>

namespace Landau
{
/// Sets the density, momentum and energy of a correction z by adding M_a (α_a + β_a·x + γ_a x²/2),
/// with M_a the Maxwellian of species a.
///
/// A block with frozen coefficients damps these moments at the species' own collision rate,
/// although only other species change them. So each species' moments are taken from the residual
/// instead, through the friction and heat exchange between Maxwellians; and their totals are taken
/// from the conservation laws, to round-off.
class MomentCorrection
{
public:
  explicit MomentCorrection(KineticEquation &equation) : equation(equation) {}

  /// For @p fraction of the tile's step from @p old_state, near the Maxwellians of @p thermal.
  void reinit(ConstVector old_state, ConstVector thermal, double fraction);

  /// With a residual @p r, gives z the moments of J⁻¹ r. With an iterate @p x, makes x − z obey the
  /// conservation laws. One of the two may be null.
  void apply(Vector z, ConstVector r, ConstVector x, const Columns &columns);

  /// The largest step × rate of collisions or acceleration in the tile.
  double stiffness(const Columns &columns) const;

  /// Rows for each vertex, shared with the kernels.
  struct Data
  {
    Discretization::Data layout;
    ConstVector scales, thermal;
    /// step × acceleration, unless the balances already hold it.
    ConstVector step, acceleration;
    double fraction;
    /// As in Plasma.
    double kernel_exponent, reference_speed;
    /// Whether the species collide with each other.
    bool is_coupled;
    /// Rows [species][6] of Monomials.
    Vector old_moments, z_balance, x_balance, r_moments;
    /// Rows [species][5][5]: LU factors of the balances of the modes. In 2V two of them are zero.
    Vector gram;
    /// Rows [friction, heat][species][species] of LU factors.
    Vector exchange;
    /// Rows [α, β_x, β_y, β_z, γ][species].
    Vector amplitudes;
    Vector stiffness;
  };

private:
  /// What gives the moments of the step's equation without collisions: at x if it @p is_iterate,
  /// and else their derivative along x.
  Discretization::Projection prepare_balance(ConstVector x, bool is_iterate,
                                             const Columns &columns);

  KineticEquation &equation;
  bool terms_depend_on_f = false;
  Data data = {};
  Vector maxwellians;
  Workspace<double> storage{"Landau::MomentCorrection::storage"};
  Workspace<double> weak_storage{"Landau::MomentCorrection::weak_form"};
};
} // namespace Landau
