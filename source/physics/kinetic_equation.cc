#include <landau/base/error.h>
#include <landau/physics/coulomb_logarithm.h>
#include <landau/physics/field_term.h>
#include <landau/physics/kinetic_equation.h>

namespace Landau
{
namespace
{
/// Rows [species][species] of @p given, or of the NRL values if that is zero.
void compute_coulomb_logarithms(const Vector logarithms, const double given,
                                const Discretization::Data &data, const Tile &tile)
{
  for_each_index(
      "Landau::KineticEquation::compute_coulomb_logarithms", data.n_species * tile.columns.count,
      KOKKOS_LAMBDA(const int index) {
        const int a = index / tile.columns.count, vertex = index % tile.columns.count;
        const auto population = [&](const int b) {
          const SpeciesLayout &species = data.species[b];
          const ConstVector state = tile.thermal.from(Thermal::n_rows * b);
          const double s = tile.scales(species.grid, vertex);
          return Population{species.mass, species.charge, state(Thermal::density, vertex),
                            species.mass * s * s * state(Thermal::parallel_variance, vertex) /
                                Constants::electron_volt};
        };
        for (int b = 0; b <= a; ++b)
          logarithms(a * data.n_species + b, vertex) = logarithms(b * data.n_species + a, vertex) =
              given > 0 ? given : nrl_coulomb_logarithm(population(a), population(b));
      });
}
} // namespace

KineticEquation::KineticEquation(const Plasma &plasma)
    : discretization(plasma), collisions(std::make_shared<CollisionTerm>()),
      terms{collisions, std::make_shared<FieldTerm>()}, fixed(discretization),
      current(discretization), linearization(discretization)
{
  for (std::size_t mesh = 0; mesh < discretization.meshes.size(); ++mesh)
    mesh_kernels.push_back(CellKernels::create(discretization, static_cast<int>(mesh)));
}

void KineticEquation::add_term(const std::shared_ptr<Term> &term)
{
  require(term != nullptr, "The term to add is a null pointer.");
  terms.push_back(term);
}

void KineticEquation::prepare(const std::span<const int> levels)
{
  collisions->select_integrals(discretization, levels);
}

void KineticEquation::set_tile(const Tile &vertices, const ConstVector f)
{
  const int n = discretization.data.n_species;
  const Vector moments = state.rows((Monomials::count + Thermal::n_rows + n) * n, vertices.columns);
  const Vector thermal = moments.from(Monomials::count * n);
  const Vector logarithms = thermal.from(Thermal::n_rows * n);
  current_tile = vertices;
  current_tile.thermal = thermal;
  current_tile.coulomb_logarithms = logarithms;
  discretization.compute_moments(moments, f, vertices.columns);
  discretization.compute_thermal_state(thermal, moments, vertices.columns);
  compute_coulomb_logarithms(logarithms, discretization.plasma.coulomb_logarithm.value_or(0),
                             discretization.data, current_tile);
}

void KineticEquation::begin_step()
{
  const Columns &columns = current_tile.columns;
  fixed.start(columns);
  for (const std::shared_ptr<Term> &term : terms)
    term->add_fixed_coefficients(fixed, discretization, current_tile);

  if (discretization.plasma.corrections) {
    const int n_rows = discretization.blocks.n_rows;
    balance = balance_storage.rows(2 * n_rows, columns);
    const Vector maxwellians = balance.from(n_rows);
    discretization.interpolate_maxwellians(maxwellians, current_tile.thermal, columns);
    discretization.match_moments(maxwellians, current_tile.thermal, columns);
    current.start(columns);
    collisions->add_balance_coefficients(current, discretization, current_tile, maxwellians);
    for (const std::unique_ptr<CellKernels> &kernel : mesh_kernels)
      kernel->apply_balance(balance, weak_form(0, 1), maxwellians, current_tile.thermal, columns);
  }
  current.start(columns, fixed.data());
}

void KineticEquation::update_coefficients(const ConstVector f, const Columns &columns)
{
  current.start(columns, fixed.data());
  for (const std::shared_ptr<Term> &term : terms)
    term->add_coefficients(current, discretization, running_tile(columns), f);
}

void KineticEquation::linearize(const Tile &vertices, const ConstVector f)
{
  set_tile(vertices, f);
  begin_step();
  update_coefficients(f, vertices.columns);
}

WeakForm KineticEquation::weak_form(const double mass_factor, const double step_factor,
                                    const bool with_source) const
{
  return {mass_factor, step_factor, current_tile.step, current.data(), with_source};
}

void KineticEquation::apply(const Vector dst, const ScaledVector &start, const WeakForm &form,
                            const ConstVector src, const Columns &columns) const
{
  for (const std::unique_ptr<CellKernels> &kernel : mesh_kernels)
    kernel->apply(dst, start, form, src, columns);
}

void KineticEquation::apply_jacobian(const Vector dst, const WeakForm &form, const ConstVector src,
                                     const ConstVector f, const Columns &columns)
{
  linearization.start(columns);
  for (const std::shared_ptr<Term> &term : terms)
    term->add_linearization(linearization, discretization, running_tile(columns), f, src);
  apply(dst, {}, form, src, columns);
  apply(dst, {dst}, {0, form.step_factor, form.step, linearization.data(), true}, f, columns);
}

Tile KineticEquation::running_tile(const Columns &columns) const
{
  Tile running = current_tile;
  running.columns = columns;
  return running;
}
} // namespace Landau
