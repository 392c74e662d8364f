#include <landau/base/error.h>
#include <landau/physics/diagnostics.h>
#include <landau/physics/kinetic_equation.h>
#include <landau/simulation/batch_operator.h>
#include <landau/simulation/tile_loader.h>

namespace Landau
{
namespace
{
using Vertices = std::span<const int>;

void validate_states(const std::span<const BiMaxwellian> states, const Batch &batch,
                     const Plasma &plasma)
{
  const std::size_t n_species = plasma.n_species();
  require(states.size() == n_species * batch.n_vertices(), "There are ", states.size(),
          " states for ", batch.n_vertices(), " vertices with ", n_species, " species.");
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto check = [&](const bool is_valid, const double value, const char *name) {
      require(is_valid && std::isfinite(value), "Species ", plasma.species[i % n_species].name,
              " at vertex ", batch.first_vertex + i / n_species, " cannot have the ", name, " ",
              value, ".");
    };
    const BiMaxwellian &s = states[i];
    check(s.density >= 0, s.density, "density");
    check(s.parallel_temperature > 0, s.parallel_temperature, "parallel temperature");
    check(s.perpendicular_temperature > 0, s.perpendicular_temperature,
          "perpendicular temperature");
    check(plasma.relativity() * s.mean_velocity().norm_square() < 1, s.drift, "drift");
    for (const double drift : s.transverse_drift)
      check(drift == 0 || plasma.dimension() == 3, drift,
            plasma.dimension() == 3 ? "transverse drift" : "transverse drift, which needs 3V, of");
  }
}

/// The Thermal rows of the tile's part of @p states.
ConstVector upload_states(Workspace<double> &storage, const std::span<const BiMaxwellian> states,
                          const Plasma &plasma, const Tile &tile, const Vertices vertices)
{
  const int n_species = plasma.n_species(), stride = tile.columns.stride;
  const std::vector<double> scales = to_host(tile.scales, plasma.n_grids());
  std::vector<double> values(static_cast<std::size_t>(Thermal::n_rows) * n_species * stride);
  for (int a = 0; a < n_species; ++a)
    for (int column = 0; column < tile.columns.count; ++column) {
      const std::size_t vertex = vertices[std::min<std::size_t>(column, vertices.size() - 1)];
      const BiMaxwellian &state = states[vertex * n_species + a];
      const double s = scales[plasma.species[a].grid * stride + column];
      const double per_ev = Constants::electron_volt / (plasma.species[a].mass * s * s);
      const Vector rows = Vector{values.data(), stride}.from(Thermal::n_rows * a);
      rows(Thermal::density, column) = state.density;
      for (int axis = 0; axis < 3; ++axis)
        rows(Thermal::drift + axis, column) = state.mean_velocity()[axis] / s;
      rows(Thermal::parallel_variance, column) = state.parallel_temperature * per_ev;
      rows(Thermal::perpendicular_variance, column) = state.perpendicular_temperature * per_ev;
    }
  return {storage.upload(values), stride};
}
} // namespace

BatchOperator::BatchOperator(const Plasma &plasma)
    : equation(std::make_unique<KineticEquation>(plasma)),
      loader(std::make_unique<TileLoader>(equation->discretization))
{
}

BatchOperator::~BatchOperator() = default;

const Plasma &BatchOperator::plasma() const
{
  return equation->discretization.plasma;
}

const Discretization &BatchOperator::discretization() const
{
  return equation->discretization;
}

void BatchOperator::validate(const Batch &batch, const PerVertex &step,
                             const Conditions &conditions) const
{
  loader->validate(batch, step, conditions);
}

void BatchOperator::add_term(const std::shared_ptr<Term> &term)
{
  equation->add_term(term);
  loader->n_known_vertices = equation->n_known_vertices();
}

void BatchOperator::initialize(const Batch &batch, const std::span<const BiMaxwellian> states)
{
  validate_states(states, batch, plasma());
  Workspace<double> storage("Landau::BatchOperator::states");
  loader->for_each_tile(batch, {}, [&](const Tile &tile, const Vertices vertices) {
    const ConstVector thermal = upload_states(storage, states, plasma(), tile, vertices);
    const Vector f = loader->vector(0);
    equation->discretization.interpolate_maxwellians(f, thermal, tile.columns);
    if (plasma().corrections)
      equation->discretization.match_moments(f, thermal, tile.columns);
    loader->scatter(batch.f, f);
  });
}

void BatchOperator::match_moments(const Batch &batch, const std::span<const BiMaxwellian> states)
{
  validate_states(states, batch, plasma());
  Workspace<double> storage("Landau::BatchOperator::states");
  loader->for_each_tile(batch, {}, [&](const Tile &tile, const Vertices vertices) {
    const Vector f = loader->gather(0, batch.f);
    equation->discretization.match_moments(
        f, upload_states(storage, states, plasma(), tile, vertices), tile.columns);
    loader->scatter(batch.f, f);
  });
}

std::vector<Moments> BatchOperator::compute_moments(const Batch &batch)
{
  const int n_species = plasma().n_species(), n_rows = Monomials::count * n_species;
  std::vector<Moments> moments(static_cast<std::size_t>(batch.n_vertices()) * n_species);
  Workspace<double> storage("Landau::BatchOperator::moments");
  loader->for_each_tile(batch, {}, [&](const Tile &tile, const Vertices vertices) {
    const Vector rows = storage.rows(n_rows, tile.columns);
    equation->discretization.compute_moments(rows, loader->gather(0, batch.f), tile.columns);
    const std::vector<double> values = to_host(rows, n_rows);
    const std::vector<double> scales = to_host(tile.scales, plasma().n_grids());
    for (int column = 0; column < std::ssize(vertices); ++column)
      for (int a = 0; a < n_species; ++a) {
        const Species &species = plasma().species[a];
        const ConstVector m = ConstVector{values.data(), rows.stride}.from(Monomials::count * a);
        const double s = scales[species.grid * rows.stride + column];
        const auto momentum = [&](const int axis) {
          return species.mass * s * m(Monomials::linear(axis), column);
        };
        const double per_square = species.mass * s * s / 2;
        moments[static_cast<std::size_t>(vertices[column]) * n_species + a] = {
            m(Monomials::one, column),
            momentum(2),
            per_square * m(Monomials::z_square, column),
            per_square * m(Monomials::r_square, column),
            {momentum(0), momentum(1)}};
      }
  });
  return moments;
}

std::vector<BiMaxwellian> BatchOperator::compute_states(const Batch &batch)
{
  std::vector<BiMaxwellian> states;
  for (const Moments &moments : compute_moments(batch))
    states.push_back(moments.bi_maxwellian(
        plasma().species[states.size() % plasma().species.size()].mass, plasma().relativity()));
  return states;
}

std::vector<Diagnostics> BatchOperator::compute_diagnostics(const Batch &batch,
                                                            const Conditions &conditions)
{
  const std::size_t n_species = plasma().n_species();
  std::vector<Diagnostics> all(batch.n_vertices() * n_species);
  Workspace<Diagnostics> storage("Landau::BatchOperator::diagnostics");
  loader->for_each_tile(batch, conditions, [&](const Tile &tile, const Vertices vertices) {
    const Rows<Diagnostics> rows = storage.rows(n_species, tile.columns);
    equation->set_tile(tile, loader->gather(0, batch.f));
    Landau::compute_diagnostics(rows, equation->discretization, equation->tile());
    const std::vector<Diagnostics> values = to_host(rows, n_species);
    for (std::size_t column = 0; column < vertices.size(); ++column)
      for (std::size_t a = 0; a < n_species; ++a)
        all[vertices[column] * n_species + a] = values[a * rows.stride + column];
  });
  return all;
}

template <class Cause>
std::vector<Totals> BatchOperator::gather_rates(const Batch &batch, Cause &cause,
                                                const Conditions &conditions)
{
  const std::size_t n_species = plasma().n_species();
  std::vector<Totals> all(batch.n_vertices() * n_species);
  Workspace<double> storage("Landau::BatchOperator::rates");
  loader->for_each_tile(batch, conditions, [&](const Tile &tile, const Vertices vertices) {
    const Vector rows = storage.rows(Totals::size * n_species, tile.columns);
    equation->set_tile(tile, loader->gather(0, batch.f));
    equation->begin_step();
    equation->compute_rates(rows, cause);
    const std::vector<double> values = to_host(rows, Totals::size * n_species);
    for (std::size_t column = 0; column < vertices.size(); ++column)
      for (std::size_t a = 0; a < n_species; ++a)
        all[vertices[column] * n_species + a] =
            Totals::read(&values[Totals::size * a * rows.stride + column], rows.stride);
  });
  return all;
}

std::vector<Totals> BatchOperator::compute_rates(const Batch &batch, const int partner,
                                                 const Conditions &conditions)
{
  plasma().require_species(partner);
  return gather_rates(batch, partner, conditions);
}

std::vector<Totals> BatchOperator::compute_rates(const Batch &batch, Term &term,
                                                 const Conditions &conditions)
{
  return gather_rates(batch, term, conditions);
}

void BatchOperator::evaluate(const Values &dst, const Batch &batch, const Conditions &conditions)
{
  loader->require_shape(dst, batch.n_vertices());
  loader->for_each_tile(batch, conditions, [&](const Tile &tile, Vertices) {
    const Vector f = loader->gather(0, batch.f), result = loader->vector(1);
    equation->set_tile(tile, f);
    equation->begin_step();
    equation->evaluate(result, {equation->balance_source()}, 0, -1, f, tile.columns);
    loader->scatter(dst, result);
  });
}

void BatchOperator::apply_jacobian(const Values &dst, const ConstValues &src, const Batch &batch,
                                   const Conditions &conditions, const double mass_factor,
                                   const double factor)
{
  loader->require_shape(dst, batch.n_vertices());
  loader->require_shape(src, batch.n_vertices());
  loader->for_each_tile(batch, conditions, [&](const Tile &tile, Vertices) {
    const Vector f = loader->gather(0, batch.f), result = loader->vector(1);
    equation->linearize(tile, f);
    equation->apply_jacobian(result, equation->weak_form(mass_factor, -factor),
                             loader->gather(2, src), tile.columns);
    loader->scatter(dst, result);
  });
}

void BatchOperator::apply_mass(const Values &dst, const ConstValues &src)
{
  loader->require_shape(src, dst.extent_int(0));
  loader->for_each_tile({.f = dst}, {}, [&](const Tile &tile, Vertices) {
    const Vector result = loader->vector(1);
    equation->apply(result, {}, {.mass_factor = 1}, loader->gather(0, src), tile.columns);
    loader->scatter(dst, result);
  });
}

void BatchOperator::prepare(const Batch &batch)
{
  loader->validate(batch);
  for (const TileLoader::Group &group : loader->group_by_levels(batch))
    equation->prepare(group.levels);
}

double BatchOperator::table_memory(const Batch &batch) const
{
  loader->validate(batch);
  std::vector<std::vector<int>> levels;
  for (const TileLoader::Group &group : loader->group_by_levels(batch))
    levels.push_back(group.levels);
  return IntegralCache::least_memory(discretization(), levels);
}
} // namespace Landau
