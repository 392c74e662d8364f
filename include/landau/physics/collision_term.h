#pragma once

#include <landau/physics/collision_integral.h>
#include <landau/physics/term.h>

#include <functional>
#include <map>
#include <memory>
#include <tuple>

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
  /// Finds or builds the integrals for the ratios of scales that @p levels give.
  void select_integrals(const Discretization &discretization, std::span<const int> levels);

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
  };

  /// At the points of @p target.
  void integrate(const PerPart<Request> &requests, const Discretization &discretization,
                 const SpeciesLayout &target, const Columns &columns,
                 const IntegralSum::Mode &mode = {});

  /// At the points of all species.
  void integrate_all(Vector integrals, const Discretization &discretization, ConstVector f,
                     const Columns &columns, const IntegralSum::Mode &mode);

  /// A table if that fits, and else a TreeSum.
  std::unique_ptr<CollisionIntegral> make_integral(const Plasma &plasma,
                                                   const GridQuadrature &target,
                                                   const GridQuadrature &source, double ratio,
                                                   NearField near_field, double relativity);

  /// Target mesh, source mesh, treatment of the near field, ratio of scales, and relativity.
  using Key = std::tuple<int, int, NearField, double, double>;
  std::map<Key, std::unique_ptr<CollisionIntegral>> cache;
  std::vector<std::vector<const CollisionIntegral *>> selected;
  std::optional<BoxSkeleton> skeleton;
  PerPart<IntegralSum> integral_sums;

  /// Rows [species][D, K], and [species a][D, K][species b].
  Vector factors, weights;
  Workspace<double> strengths{"Landau::CollisionTerm::strengths"};
  Workspace<double> iterates{"Landau::CollisionTerm::iterates"};
  Workspace<double> sources{"Landau::CollisionTerm::sources"};
  Workspace<double> balance_work{"Landau::CollisionTerm::balance_work"};
};
} // namespace Landau
