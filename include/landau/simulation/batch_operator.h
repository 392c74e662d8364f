#pragma once

#include <landau/simulation/batch.h>

#include <memory>
#include <span>
#include <vector>

namespace Landau
{
struct Diagnostics;
class Discretization;
class KineticEquation;
class Term;
class TileLoader;

/// The kinetic equation M ∂F/∂t = C(F) on a batch: initial states, moments and products.
///
/// C is the weak form of collisions, the field and any added terms. Arrays of values have the shape
/// of Batch::f. Work space belongs to this object, so one thread uses it at a time.
class BatchOperator
{
public:
  using Values = DeviceView<double **>;
  using ConstValues = DeviceView<const double **>;

  explicit BatchOperator(const Plasma &plasma);
  ~BatchOperator();

  const Plasma &plasma() const;
  const Discretization &discretization() const;

  /// Throws an Error unless the arguments fit the plasma and each other, and hold usable numbers.
  void validate(const Batch &batch, const PerVertex &step = {},
                const Conditions &conditions = {}) const;

  void add_term(const std::shared_ptr<Term> &term);

  /// Sets f to the nodal interpolants of @p states, given as [vertex][species], at the batch's
  /// scales. With Plasma::corrections it then calls match_moments().
  void initialize(const Batch &batch, std::span<const BiMaxwellian> states);

  /// Multiplies each f by the a + b·v + c v_z² + d v_⊥² that gives it the moments of @p states.
  void match_moments(const Batch &batch, std::span<const BiMaxwellian> states);

  /// As [vertex][species], by the cells' Gauss rule.
  std::vector<Moments> compute_moments(const Batch &batch);

  /// The bi-Maxwellians with those moments.
  std::vector<BiMaxwellian> compute_states(const Batch &batch);

  /// As [vertex][species].
  std::vector<Diagnostics> compute_diagnostics(const Batch &batch,
                                               const Conditions &conditions = {});

  /// The rates at which each species gains from collisions with species @p partner, or from @p
  /// term, as [vertex][species]: friction, and heating with the work of that friction.
  std::vector<Totals> compute_rates(const Batch &batch, int partner,
                                    const Conditions &conditions = {});
  std::vector<Totals> compute_rates(const Batch &batch, Term &term,
                                    const Conditions &conditions = {});

  /// dst = C(batch.f).
  void evaluate(const Values &dst, const Batch &batch, const Conditions &conditions = {});

  /// dst = (mass_factor × M + factor × J) src, with J the exact derivative of C at batch.f. Coulomb
  /// logarithms and the balance source are held fixed, as they are within a step.
  void apply_jacobian(const Values &dst, const ConstValues &src, const Batch &batch,
                      const Conditions &conditions = {}, double mass_factor = 0, double factor = 1);

  /// dst = M src, in mesh coordinates; in 2V with the weight 2πr.
  void apply_mass(const Values &dst, const ConstValues &src);

  /// Builds the collision tables for the ratios of scales in @p batch, which otherwise happens at
  /// first use.
  void prepare(const Batch &batch);

  /// The bytes that those tables take at least.
  double table_memory(const Batch &batch) const;

private:
  friend class BatchStepper;
  friend class Linearization;

  template <class Cause>
  std::vector<Totals> gather_rates(const Batch &batch, Cause &cause, const Conditions &conditions);

  std::unique_ptr<KineticEquation> equation;
  std::unique_ptr<TileLoader> loader;
};
} // namespace Landau
