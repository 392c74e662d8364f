#pragma once

#include <landau/physics/cell_kernels.h>
#include <landau/physics/collision_term.h>

namespace Landau
{
/// The sum of all terms on one tile at a time: M ∂F/∂t = −A(F) F + S.
///
/// Calls come in the order set_tile(), begin_step(), and then update_coefficients() at each
/// iterate.
class KineticEquation
{
public:
  explicit KineticEquation(const Plasma &plasma);

  void add_term(const std::shared_ptr<Term> &term);

  /// Builds the collision integrals for @p levels ahead of their first use.
  void prepare(std::span<const int> levels);

  /// Completes @p vertices with the thermal state and the Coulomb logarithms of @p f.
  void set_tile(const Tile &vertices, ConstVector f);

  /// Evaluates what stays fixed during the step.
  void begin_step();

  void update_coefficients(ConstVector f, const Columns &columns);

  /// These three in a row, all at @p f.
  void linearize(const Tile &vertices, ConstVector f);

  /// mass_factor × M + step_factor × step × A, with the latest coefficients.
  WeakForm weak_form(double mass_factor, double step_factor, bool with_source = false) const;

  /// dst = start + form × src.
  void apply(Vector dst, const ScaledVector &start, const WeakForm &form, ConstVector src,
             const Columns &columns) const;

  /// dst = the derivative of form × f in the direction @p src, where @p form is a weak_form() at @p
  /// f.
  void apply_jacobian(Vector dst, const WeakForm &form, ConstVector src, ConstVector f,
                      const Columns &columns);

  /// step × the weak source that makes each species' Maxwellian exact; null without corrections.
  ConstVector balance_source() const { return balance; }

  const Tile &tile() const { return current_tile; }
  const std::vector<std::unique_ptr<CellKernels>> &kernels() const { return mesh_kernels; }

  const Discretization discretization;

private:
  Tile running_tile(const Columns &columns) const;

  std::vector<std::unique_ptr<CellKernels>> mesh_kernels;
  std::shared_ptr<CollisionTerm> collisions;
  std::vector<std::shared_ptr<Term>> terms;

  Tile current_tile;
  Coefficients fixed, current, linearization;
  Vector balance;
  Workspace<double> state{"Landau::KineticEquation::state"};
  Workspace<double> balance_storage{"Landau::KineticEquation::balance"};
};
} // namespace Landau
