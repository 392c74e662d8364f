#include <landau/physics/implicit_step.h>
#include <landau/physics/relativity.h>

namespace Landau
{
ImplicitStep::ImplicitStep(KineticEquation &equation, SharedInverses::Cache &inverses,
                           const KrylovMethod block_method, const DirectSolverMaker &factorization)
    : equation(equation), shared_inverses(equation.discretization, inverses),
      moment_correction(equation), species_blocks(equation),
      block_solver({.method = block_method,
                    .krylov = {.tolerance = 1e-2, .max_iterations = 200, .verify = false}})
{
  require(block_method != KrylovMethod::cg,
          "The species blocks are not symmetric, so CG cannot solve them.");
  if (factorization)
    factorized_blocks.emplace(equation.discretization, factorization);
}

void ImplicitStep::reinit(const ConstVector state, const Rung rung)
{
  const Tile &tile = equation.tile();
  const int n_rows = blocks().n_rows, n_species = blocks().n_blocks;
  old_state =
      storage.rows(2 * n_rows + (Monomials::count + Thermal::n_rows) * n_species, tile.columns);
  rhs = old_state.from(n_rows);
  moments = rhs.from(n_rows);
  guess_thermal = moments.from(Monomials::count * n_species);

  assign(old_state, n_rows, tile.columns, state);
  equation.begin_step();
  const bool needs_inverses = rung == Rung::anderson && !factorized_blocks;
  if (needs_inverses)
    shared_inverses.find_keys(tile, equation.weak_form(1, 1).coefficients.acceleration);
  set_fraction(1, tile.thermal);
  if (needs_inverses)
    shared_inverses.reinit(tile.columns);
}

void ImplicitStep::set_fraction(const double new_fraction, const ConstVector thermal)
{
  fraction = new_fraction;
  has_blocks = false;
  equation.apply(rhs, {equation.balance_source(), fraction}, {.mass_factor = 1}, old_state,
                 equation.tile().columns);
  moment_correction.reinit(old_state, thermal, fraction);
}

void ImplicitStep::compute_residual(const Vector r, const ConstVector x, const Columns &columns,
                                    const Precision precision)
{
  equation.evaluate(r, {rhs, -1}, 1, fraction, x, columns, precision);
}

void ImplicitStep::estimate_correction(const Vector z, const ConstVector r, const ConstVector x,
                                       const Columns &columns)
{
  if (!factorized_blocks)
    shared_inverses.vmult(z, r, columns);
  else {
    if (!has_blocks) {
      update_preconditioner(columns);
      factorized_blocks->reinit(species_blocks, columns);
    }
    factorized_blocks->vmult(z, r, columns);
  }
  moment_correction.apply(z, r, x, columns);
}

void ImplicitStep::restore_invariants(const Vector z, const ConstVector x, const Columns &columns)
{
  moment_correction.apply(z, {}, x, columns);
}

void ImplicitStep::apply_jacobian(const Vector dst, const ConstVector src, const Columns &columns)
{
  equation.apply_jacobian(dst, equation.weak_form(1, fraction), src, columns, Precision::single);
}

void ImplicitStep::update_preconditioner(const Columns &columns)
{
  // The diagonal only preconditions a preconditioner, so the first iterate's serves all.
  species_blocks.reinit(equation.weak_form(1, fraction), columns, std::exchange(has_blocks, true));
}

void ImplicitStep::precondition(const Vector dst, const ConstVector src, const Columns &columns)
{
  const std::size_t size = static_cast<std::size_t>(blocks().n_rows) * columns.stride;
  species_blocks.solve(block_solver, TileAddress::of_tile(columns),
                       DeviceView<double *>(dst.data, size),
                       DeviceView<const double *>(src.data, size));
  fill_idle_columns(dst, blocks().n_rows, columns);
  moment_correction.apply(dst, src, {}, columns);
}

double ImplicitStep::stiffness(const Columns &columns)
{
  return moment_correction.stiffness(columns);
}

void ImplicitStep::scale_down(const double new_fraction, const ConstVector guess,
                              const Columns &columns)
{
  equation.discretization.compute_moments(moments, guess, columns);
  equation.discretization.compute_thermal_state(guess_thermal, moments, columns);
  set_fraction(new_fraction, guess_thermal);
}

// The equation is quadratic, and its other roots have a negative density or temperature.
void ImplicitStep::reject_spurious_roots(const Rows<int> status, const ConstVector x,
                                         const Columns &columns)
{
  const Vector rows = moments;
  const SpeciesLayout *layouts = equation.discretization.data.species;
  const int n_species = blocks().n_blocks;
  equation.discretization.compute_moments(rows, x, columns);
  for_each_index(
      "Landau::ImplicitStep::reject_spurious_roots", columns.count,
      KOKKOS_LAMBDA(const int vertex) {
        for (int a = 0; a < n_species; ++a) {
          const Monomials m = load_monomials(rows.from(Monomials::count * a), vertex);
          const Spread spread = spread_of(m, layouts[a].relativity);
          const bool is_physical =
              std::abs(m[Monomials::one]) < Thermal::negligible_density ||
              (m[Monomials::one] > 0 && spread.parallel > 0 && spread.perpendicular > 0);
          if (!is_physical && status(0, vertex) == code(Status::converged))
            status(0, vertex) = static_cast<int>(Status::diverged);
        }
      });
}
} // namespace Landau
