#pragma once

#include <landau/physics/term.h>
#include <landau/physics/tile_integrals.h>

#include <functional>

namespace Landau
{
/// Coulomb collisions between all species:
///
///     D_a = Σ_b Γ_ab/m_a² ∫U f_b',   K_a = Σ_b Γ_ab/(m_a m_b) ∫U ∇'f_b'.
///
/// The species of a grid are summed with the weights Z_b² lnΛ_ab before their integral is taken.
/// What remains of Γ_ab depends on a alone and stays a factor.
class CollisionTerm
{
public:
  CollisionTerm(const Discretization &discretization, IntegralCache &cache)
      : discretization(discretization), tile_integrals(discretization, cache)
  {
  }

  /// Once a step, before any coefficients.
  void begin_step(const Tile &tile);

  /// The integrals of @p f. They are linear, so those of a direction are their derivative.
  void add_coefficients(Coefficients &sum, const Tile &tile, ConstVector f,
                        Precision precision = Precision::full);

  /// The same for the iterates of a solve. With Precision::single it adds the integrals of the
  /// change since the last call to those that @p sum has kept, so the error is relative to that
  /// change.
  void follow_iterate(Coefficients &sum, const Tile &tile, ConstVector f, Precision precision);

  /// The integrals for the balance on @p maxwellians: D as usual, and the usual K less the one with
  /// −m_b (v − u_b) M_b / T_b in place of ∇M_b.
  void add_balance_coefficients(Coefficients &sum, const Tile &tile, ConstVector maxwellians);

private:
  /// At the points of all species.
  void integrate_all(Vector integrals, ConstVector f, const Columns &columns,
                     const IntegralSum::Mode &mode);

  const Discretization &discretization;
  TileIntegrals tile_integrals;
  /// Rows [species][D, K], and [species a][D, K][species b].
  Vector factors, weights;
  Workspace<double> strengths{"Landau::CollisionTerm::strengths"};
  Workspace<double> iterates{"Landau::CollisionTerm::iterates"};
  Workspace<double> sources{"Landau::CollisionTerm::sources"};
  Workspace<double> balance_work{"Landau::CollisionTerm::balance_work"};
};
} // namespace Landau
