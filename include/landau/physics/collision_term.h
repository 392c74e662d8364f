#pragma once

#include <landau/physics/integral_cache.h>
#include <landau/physics/term.h>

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
  explicit CollisionTerm(IntegralCache &cache) : cache(cache) {}

  /// Once a step, before any coefficients.
  void begin_step(const Discretization &discretization, const Tile &tile);

  /// The integrals of @p f. They are linear, so those of a direction are their derivative.
  void add_coefficients(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                        ConstVector f, Precision precision = Precision::full);

  /// The same for the iterates of a solve. With Precision::single it adds the integrals of the
  /// change since the last call to those that @p sum has kept, so the error is relative to that
  /// change.
  void follow_iterate(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                      ConstVector f, Precision precision);

  /// The integrals for the balance on @p maxwellians: D as usual, and the usual K less the one with
  /// −m_b (v − u_b) M_b / T_b in place of ∇M_b.
  void add_balance_coefficients(Coefficients &sum, const Discretization &discretization,
                                const Tile &tile, ConstVector maxwellians);

private:
  /// An integral and what it is taken of on each grid. Either may be null.
  struct Request
  {
    Vector dst;
    std::function<ConstVector(int grid)> values;
    /// The target's own values, if the rows after them are free for those of all other grids.
    Vector room = {};
  };

  /// At the points of @p target.
  void integrate(const PerPart<Request> &requests, const Discretization &discretization,
                 const SpeciesLayout &target, const Columns &columns,
                 const IntegralSum::Mode &mode = {});

  /// At the points of all species.
  void integrate_all(Vector integrals, const Discretization &discretization, ConstVector f,
                     const Columns &columns, const IntegralSum::Mode &mode);

  IntegralCache &cache;
  IntegralCache::Selection selected;
  PerPart<IntegralSum> integral_sums;

  /// Rows [species][D, K], and [species a][D, K][species b].
  Vector factors, weights;
  Workspace<double> strengths{"Landau::CollisionTerm::strengths"};
  Workspace<double> iterates{"Landau::CollisionTerm::iterates"};
  Workspace<double> sources{"Landau::CollisionTerm::sources"};
  Workspace<double> balance_work{"Landau::CollisionTerm::balance_work"};
};
} // namespace Landau
