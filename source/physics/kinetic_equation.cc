#include <landau/base/error.h>
#include <landau/base/pack_team.h>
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
        for (int b = 0; b <= a; ++b)
          logarithms(a * data.n_species + b, vertex) = logarithms(b * data.n_species + a, vertex) =
              given > 0 ? given
                        : nrl_coulomb_logarithm(tile.population(data, a, vertex),
                                                tile.population(data, b, vertex));
      });
}

/// Fills in its rows of Tile::backgrounds.
void describe(const Vector rows, const Background &background, const Discretization &discretization,
              const Tile &tile)
{
  const Discretization::Data data = discretization.data;
  const double logarithm = discretization.plasma.coulomb_logarithm.value_or(0);
  for_each_index(
      "Landau::KineticEquation::describe", tile.columns.count, KOKKOS_LAMBDA(const int column) {
        const int vertex = tile.index(0, column);
        for (int a = 0; a < data.n_species; ++a)
          rows(a, column) = background.weight(tile.population(data, a, column), vertex, logarithm);
        rows(data.n_species, column) = background.variance(vertex);
      });
}

/// Copies D, and sets K = −D (v − u)/σ², with which an exact Maxwellian has no flux.
void make_fluxless(const Vector dst, const ConstVector src, const Discretization::Data &data,
                   const Tile &tile)
{
  for_each_pack(
      "Landau::KineticEquation::make_fluxless", tile.columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &species = data.species[team.task];
        const Lanes<const double> state =
            team.lanes(tile.thermal).from(Thermal::n_rows * team.task);
        const Pack slope = 1 / state[Thermal::parallel_variance];
        const Pointwise place(data.dim);
        team.for_each(species.first_point, species.first_point + species.n_points,
                      [&](const int q) {
                        const Lanes<double> out = team.lanes(dst).from(place.n_rows * q);
                        for (int i = 0; i < data.dim; ++i)
                          for (int j = 0; j < data.dim; ++j) {
                            const int entry = place.diffusion + symmetric_index(data.dim, i, j),
                                      axis = axis_of(data.dim, j);
                            const Pack diffusion = team.lanes(src)[place.n_rows * q + entry];
                            out.set(entry, diffusion);
                            out.add(place.drag + i,
                                    diffusion * slope *
                                        (state[Thermal::drift + axis] - data.velocities[q][axis]));
                          }
                      });
      });
}
} // namespace

KineticEquation::KineticEquation(const Plasma &plasma)
    : KineticEquation(plasma, std::make_shared<Shared>())
{
  add_term(std::make_shared<FieldTerm>());
}

KineticEquation::KineticEquation(const Plasma &plasma, std::shared_ptr<Shared> shared_parts)
    : discretization(plasma), shared(std::move(shared_parts)),
      collisions(discretization, shared->integrals),
      fixed{Coefficients(discretization), Coefficients(discretization),
            Coefficients(discretization)},
      current(discretization), linearization(discretization)
{
  for (std::size_t mesh = 0; mesh < discretization.meshes.size(); ++mesh)
    mesh_kernels.push_back(CellKernels::create(discretization, static_cast<int>(mesh)));
}

void KineticEquation::add_term(const std::shared_ptr<Term> &term)
{
  require(term != nullptr, "The term to add is a null pointer.");
  shared->terms.push_back(term);
}

bool KineticEquation::can_share() const
{
  return IntegralCache::has_only_tables(discretization) &&
         std::ranges::all_of(shared->terms, &Term::is_reentrant);
}

int KineticEquation::n_known_vertices() const
{
  return std::ranges::min(shared->terms, {}, &Term::n_vertices)->n_vertices;
}

void KineticEquation::prepare(const std::span<const int> levels)
{
  const int n = discretization.plasma.n_grids();
  if (discretization.plasma.collisions != Collisions::test_particle)
    for (int pair = 0; pair < n * n; ++pair)
      shared->integrals.get(discretization, levels, pair / n, pair % n);
}

void KineticEquation::set_tile(const Tile &vertices, const ConstVector f)
{
  const int n = discretization.data.n_species;
  const Vector moments =
      state.rows((Monomials::count + Thermal::n_rows + n) * n + 3, vertices.columns);
  const Vector thermal = moments.from(Monomials::count * n);
  const Vector logarithms = thermal.from(Thermal::n_rows * n);
  const Vector field = logarithms.from(n * n);
  current_tile = vertices;
  current_tile.f = f;
  current_tile.electric_field = field;
  current_tile.thermal = thermal;
  current_tile.coulomb_logarithms = logarithms;
  discretization.compute_moments(moments, f, vertices.columns);
  discretization.compute_thermal_state(thermal, moments, vertices.columns);
  compute_coulomb_logarithms(logarithms, discretization.plasma.coulomb_logarithm.value_or(0),
                             discretization.data, current_tile);
  assign(field, 3, vertices.columns, vertices.electric_field);
  const Vector backgrounds =
      background_storage.rows((n + 1) * static_cast<int>(shared->terms.size()), vertices.columns);
  current_tile.backgrounds = backgrounds;
  for (const std::shared_ptr<Term> &term : shared->terms) {
    term->adjust_field(field, discretization, current_tile);
    if (term->background)
      describe(backgrounds.from((n + 1) * current_tile.n_backgrounds++), *term->background,
               discretization, current_tile);
  }
}

void KineticEquation::begin_step()
{
  const Plasma &plasma = discretization.plasma;
  const Columns &columns = current_tile.columns;
  for (int k = 0; k < n_accounts; ++k) {
    fixed[k].start(columns, k > 0 ? fixed[k - 1].data() : CoefficientData());
    for (const std::shared_ptr<Term> &term : shared->terms)
      if (term->account() == static_cast<Account>(k))
        term->add_fixed_coefficients(fixed[k], discretization, current_tile);
  }
  Coefficients &all = fixed.back();
  if (plasma.collisions != Collisions::test_particle)
    collisions.begin_step(current_tile);

  if (plasma.corrections || is_linearized()) {
    const int n_rows = discretization.blocks.n_rows;
    const bool has_pointwise = plasma.corrections && all.data().pointwise;
    balance = balance_storage.rows((has_pointwise ? 3 : 2) * n_rows, columns);
    maxwellians = balance.from(n_rows);
    pointwise_balance = has_pointwise ? maxwellians.from(n_rows) : Vector();
    discretization.interpolate_maxwellians(maxwellians, current_tile.thermal, columns);
    discretization.match_moments(maxwellians, current_tile.thermal, columns);
    balance_collisions(balance, maxwellians);
    if (has_pointwise) {
      balance_diffusion(pointwise_balance, all.data());
      add(balance, n_rows, columns, pointwise_balance);
    }
  }
  // A(f) f becomes A(M) f + A(f) M − A(M) M.
  if (is_linearized()) {
    add_collisions(balance, 1, maxwellians, maxwellians, columns);
    collisions.add_coefficients(all, current_tile, maxwellians);
  }
  current.start(columns, all.data());
  add_terms(current_tile.f, columns);
}

void KineticEquation::add_terms(const ConstVector f, const Columns &columns)
{
  iterate = f;
  for (const std::shared_ptr<Term> &term : shared->terms)
    term->add_coefficients(current, discretization, running_tile(columns), f);
}

CoefficientData KineticEquation::linearize_terms(const ConstVector direction,
                                                 const Columns &columns)
{
  linearization.start(columns);
  for (const std::shared_ptr<Term> &term : shared->terms)
    term->add_linearization(linearization, discretization, running_tile(columns), iterate,
                            direction);
  return linearization.data();
}

void KineticEquation::add_derivative(const Vector dst, const CoefficientData &derivative,
                                     const double step_factor, const Columns &columns) const
{
  if (!derivative.is_empty())
    apply(dst, {dst}, {0, step_factor, current_tile.step, derivative, true}, iterate, columns);
}

void KineticEquation::balance_collisions(const Vector dst, const ConstVector partners)
{
  const Columns &columns = current_tile.columns;
  if (!discretization.plasma.corrections ||
      discretization.plasma.collisions == Collisions::test_particle)
    return assign(dst, discretization.blocks.n_rows, columns);
  current.start(columns);
  collisions.add_balance_coefficients(current, current_tile, partners);
  for (const std::unique_ptr<CellKernels> &kernel : mesh_kernels)
    kernel->apply_balance(dst, weak_form(0, 1), maxwellians, current_tile.thermal, columns);
}

void KineticEquation::balance_diffusion(const Vector dst, const CoefficientData &coefficients)
{
  current.start(current_tile.columns);
  make_fluxless(current.pointwise(), coefficients.pointwise, discretization.data, current_tile);
  apply(dst, {}, weak_form(0, 1), maxwellians, current_tile.columns);
}

void KineticEquation::add_collisions(const Vector dst, const double step_factor,
                                     const ConstVector f, const ConstVector partners,
                                     const Columns &columns)
{
  linearization.start(columns);
  collisions.add_coefficients(linearization, running_tile(columns), partners);
  apply(dst, {dst}, {0, step_factor, current_tile.step, linearization.data()}, f, columns);
}

void KineticEquation::follow_collisions(const ConstVector f, const Columns &columns,
                                        const Precision precision)
{
  if (discretization.plasma.collisions == Collisions::full)
    collisions.follow_iterate(current, running_tile(columns), f, precision);
}

void KineticEquation::evaluate(const Vector dst, const ScaledVector &start,
                               const double mass_factor, const double step_factor,
                               const ConstVector f, const Columns &columns,
                               const Precision precision)
{
  current.start(columns, fixed.back().data());
  follow_collisions(f, columns, precision);
  add_terms(f, columns);
  apply(dst, start, weak_form(mass_factor, step_factor, true), f, columns);
  if (is_linearized())
    add_collisions(dst, step_factor, maxwellians, f, columns);
}

void KineticEquation::linearize(const Tile &vertices, const ConstVector f)
{
  set_tile(vertices, f);
  begin_step();
  follow_collisions(f, vertices.columns, Precision::full);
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
                                     const Columns &columns, const Precision precision)
{
  apply(dst, {}, form, src, columns);
  if (is_linearized())
    add_collisions(dst, form.step_factor, maxwellians, src, columns);
  linearize_terms(src, columns);
  if (discretization.plasma.collisions == Collisions::full)
    collisions.add_coefficients(linearization, running_tile(columns), src, precision);
  add_derivative(dst, linearization.data(), form.step_factor, columns);
}

Tile KineticEquation::running_tile(const Columns &columns) const
{
  Tile running = current_tile;
  running.columns = columns;
  return running;
}
} // namespace Landau
