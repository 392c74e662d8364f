// The members of KineticEquation that say which term gave a species what.

#include <landau/physics/kinetic_equation.h>

namespace Landau
{
namespace
{
void add_in_si_units(const Vector dst, const int spacing, const double factor,
                     const ConstVector moments, const Discretization::Data &data, const Tile &tile)
{
  for_each_index(
      "Landau::KineticEquation::add_totals", data.n_species * tile.columns.count,
      KOKKOS_LAMBDA(const int index) {
        const int a = index / tile.columns.count, vertex = index % tile.columns.count;
        const Totals totals =
            Totals::of(load_monomials(moments.from(Monomials::count * a), vertex),
                       data.species[a].mass, tile.scales(data.species[a].grid, vertex));
        for (int k = 0; k < Totals::size; ++k)
          dst(a * spacing + k, vertex) += factor * totals[k];
      });
}
} // namespace

void KineticEquation::add_totals(const Vector dst, const int spacing, const double factor,
                                 const ConstVector weak)
{
  const Vector moments =
      moment_storage.rows(Monomials::count * discretization.data.n_species, current_tile.columns);
  discretization.test_with_monomials(moments, weak, current_tile.columns);
  add_in_si_units(dst, spacing, factor, moments, discretization.data, current_tile);
}

// An account's share is that of its coefficients less that of the account before.
void KineticEquation::book_step(const ConstVector f)
{
  const Vector weak = share_storage.rows(discretization.blocks.n_rows, current_tile.columns);
  CoefficientData before;
  for (int k = 0; k < n_accounts; ++k) {
    const bool is_last = k + 1 == n_accounts;
    CoefficientData own = is_last ? current.data() : fixed[k].data();
    own.integrals = {};
    const ConstVector source = is_last ? pointwise_balance_source() : ConstVector();
    if (!source && own.acceleration.data == before.acceleration.data &&
        own.pointwise.data == before.pointwise.data)
      continue;
    const Vector account = current_tile.ledger.from(ledger_entry(0, static_cast<Account>(k)));
    if (!before.is_empty())
      add_totals(account, ledger_entry(1), -1, weak);
    apply(weak, {source}, {0, -1, current_tile.step, own, true}, f, current_tile.columns);
    add_totals(account, ledger_entry(1), 1, weak);
    before = own;
  }
}

void KineticEquation::compute_rates(const Vector rates, const int partner)
{
  const Columns &columns = current_tile.columns;
  const int n_rows = discretization.blocks.n_rows;
  assign(rates, Totals::size * discretization.data.n_species, columns);
  if (discretization.plasma.collisions == Collisions::test_particle)
    return;
  const Vector weak = share_storage.rows(2 * n_rows, columns), alone = weak.from(n_rows);
  const auto isolate = [&, &species = discretization.species[partner]](const ConstVector all) {
    assign(alone, n_rows, columns);
    if (all)
      assign(alone.from(species.first_row), species.n_rows, columns, all.from(species.first_row));
    return alone;
  };
  balance_collisions(weak, isolate(maxwellians));
  add_collisions(weak, -1, current_tile.f, isolate(current_tile.f), columns);
  add_totals(rates, Totals::size, 1, weak);
}

void KineticEquation::compute_rates(const Vector rates, Term &term)
{
  const Columns &columns = current_tile.columns;
  const Vector weak = share_storage.rows(discretization.blocks.n_rows, columns);
  linearization.start(columns);
  term.add_fixed_coefficients(linearization, discretization, current_tile);
  term.add_coefficients(linearization, discretization, current_tile, current_tile.f);
  const bool is_balanced = discretization.plasma.corrections && linearization.data().pointwise;
  if (is_balanced)
    balance_diffusion(weak, linearization.data());
  apply(weak, {is_balanced ? weak : Vector()},
        {0, -1, current_tile.step, linearization.data(), true}, current_tile.f, columns);
  assign(rates, Totals::size * discretization.data.n_species, columns);
  add_totals(rates, Totals::size, 1, weak);
}
} // namespace Landau
