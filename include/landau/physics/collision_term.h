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
class CollisionTerm : public Term
{
public:
  /// Finds or builds the integrals for the ratios of scales that @p levels give.
  void select_integrals(const Discretization &discretization, std::span<const int> levels);

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override;

  void add_coefficients(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                        ConstVector f) override;

  void add_linearization(Coefficients &sum, const Discretization &discretization, const Tile &tile,
                         ConstVector f, ConstVector direction) override;

  /// The integrals for the balance on @p maxwellians: D as usual, and the usual K less the one with
  /// −m_b (v − u_b) M_b / T_b in place of ∇M_b.
  void add_balance_coefficients(Coefficients &sum, const Discretization &discretization,
                                const Tile &tile, ConstVector maxwellians);

private:
  /// dst = the integral at the points of @p target, over the grids for which there are @p values.
  void integrate(Vector dst, IntegralSum::Part part, const Discretization &discretization,
                 const SpeciesLayout &target, const std::function<ConstVector(int grid)> &values,
                 const Columns &columns);

  /// Target mesh, source mesh, treatment of the near field, and ratio of scales.
  using Key = std::tuple<int, int, NearField, double>;
  std::map<Key, std::unique_ptr<CollisionIntegral>> cache;
  std::vector<std::vector<const CollisionIntegral *>> selected;
  IntegralSum integral_sum;

  /// Rows [species][D, K], and [species a][D, K][species b].
  Vector factors, weights;
  Workspace<double> strengths{"Landau::CollisionTerm::strengths"};
  Workspace<double> sources{"Landau::CollisionTerm::sources"};
  Workspace<double> balance_work{"Landau::CollisionTerm::balance_work"};
};
} // namespace Landau
