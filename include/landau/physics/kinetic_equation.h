#pragma once

#include <landau/physics/cell_kernels.h>
#include <landau/physics/collision_term.h>

namespace Landau
{
/// The sum of all terms on one tile at a time: M ∂F/∂t = −A(F) F + S.
///
/// Calls come in the order set_tile(), begin_step(), and then evaluate() at each iterate.
class KineticEquation
{
public:
  /// What the equations of a Crew's members have in common.
  struct Shared
  {
    IntegralCache integrals;
    /// All but collisions.
    std::vector<std::shared_ptr<Term>> terms;
  };

  explicit KineticEquation(const Plasma &plasma);
  KineticEquation(const Plasma &plasma, std::shared_ptr<Shared> shared);

  /// Whether equations with these shared parts may work at once.
  bool can_share() const;

  void add_term(const std::shared_ptr<Term> &term);

  /// The terms have data for the vertices below this number.
  int n_known_vertices() const;

  /// Builds the collision integrals for @p levels ahead of their first use.
  void prepare(std::span<const int> levels);

  /// Completes @p vertices with the thermal state, the Coulomb logarithms and the field of @p f.
  void set_tile(const Tile &vertices, ConstVector f);

  /// Evaluates what stays fixed during the step, and all terms but collisions at Tile::f.
  void begin_step();

  /// Takes the coefficients at @p f, and sets dst = start + mass_factor × M f + step_factor × step
  /// × (A(f) f − S). The @p precision is that of the change since the last call.
  void evaluate(Vector dst, const ScaledVector &start, double mass_factor, double step_factor,
                ConstVector f, const Columns &columns, Precision precision = Precision::full);

  /// Starts a step of @p vertices, and takes the coefficients at @p f.
  void linearize(const Tile &vertices, ConstVector f);

  /// mass_factor × M + step_factor × step × A, with the latest coefficients.
  WeakForm weak_form(double mass_factor, double step_factor, bool with_source = false) const;

  /// dst = start + form × src.
  void apply(Vector dst, const ScaledVector &start, const WeakForm &form, ConstVector src,
             const Columns &columns) const;

  /// dst = the derivative of form × f in the direction @p src, where @p form is a weak_form() and f
  /// the latest iterate.
  void apply_jacobian(Vector dst, const WeakForm &form, ConstVector src, const Columns &columns,
                      Precision precision = Precision::full);

  /// The derivative of the coefficients of all terms but collisions, at the latest iterate f.
  CoefficientData linearize_terms(ConstVector direction, const Columns &columns);

  /// dst += step_factor × step × the weak form of such a @p derivative, applied to f.
  void add_derivative(Vector dst, const CoefficientData &derivative, double step_factor,
                      const Columns &columns) const;

  /// step × the weak source that makes each species' Maxwellian exact, with the constant part of
  /// linearized collisions. It may be null.
  ConstVector balance_source() const { return balance; }

  /// The part of that which belongs to pointwise diffusion, and so conserves density only.
  ConstVector pointwise_balance_source() const { return pointwise_balance; }

  /// Adds to the tile's ledger what the step to @p f has brought, with the latest coefficients.
  void book_step(ConstVector f);

  /// Rows [species][Totals] of the rates at which the species gain from @p partner, or from @p
  /// term, at Tile::f. They overwrite the latest coefficients.
  void compute_rates(Vector rates, int partner);
  void compute_rates(Vector rates, Term &term);

  const Tile &tile() const { return current_tile; }
  const std::vector<std::unique_ptr<CellKernels>> &kernels() const { return mesh_kernels; }

  const Discretization discretization;
  const std::shared_ptr<Shared> shared;

private:
  Tile running_tile(const Columns &columns) const;
  void add_terms(ConstVector f, const Columns &columns);
  bool is_linearized() const { return discretization.plasma.collisions == Collisions::linearized; }

  /// Adds the collision integrals of @p f to the latest coefficients, if they follow it.
  void follow_collisions(ConstVector f, const Columns &columns, Precision precision);

  /// dst += step_factor × step × the collisions of @p f with @p partners.
  void add_collisions(Vector dst, double step_factor, ConstVector f, ConstVector partners,
                      const Columns &columns);

  /// Sets @p dst to the balance source for collisions with @p partners, or for the pointwise
  /// diffusion of @p coefficients.
  void balance_collisions(Vector dst, ConstVector partners);
  void balance_diffusion(Vector dst, const CoefficientData &coefficients);

  /// Adds factor × the Totals of a @p weak form to the rows of species a from a × @p spacing on.
  void add_totals(Vector dst, int spacing, double factor, ConstVector weak);

  std::vector<std::unique_ptr<CellKernels>> mesh_kernels;
  CollisionTerm collisions;

  Tile current_tile;
  /// Each holds the fixed coefficients of one Account and of all before it.
  std::array<Coefficients, n_accounts> fixed;
  Coefficients current, linearization;
  ConstVector iterate;
  Vector maxwellians, balance, pointwise_balance;
  Workspace<double> share_storage{"Landau::KineticEquation::shares"};
  Workspace<double> moment_storage{"Landau::KineticEquation::moments"};
  Workspace<double> background_storage{"Landau::KineticEquation::backgrounds"};
  Workspace<double> state{"Landau::KineticEquation::state"};
  Workspace<double> balance_storage{"Landau::KineticEquation::balance"};
};
} // namespace Landau
