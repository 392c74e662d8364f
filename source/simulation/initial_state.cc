#include <landau/base/error.h>
#include <landau/physics/terms.h>
#include <landau/simulation/initial_state.h>

namespace Landau
{
namespace
{
std::vector<BiMaxwellian> states_of(const Case &setup, const Batch &batch)
{
  return setup.settings.initial_states(
      {batch.first_vertex, batch.first_vertex + batch.n_vertices()});
}

double checked_value(const SpeciesSettings &species, const Velocity &v)
{
  const double value = species.shape(v);
  if (!(value >= 0 && std::isfinite(value)))
    fail("The formula of species ", species.name, " is ", value, " at v = (", v[0], ", ", v[1],
         ", ", v[2], ") m/s; it must be finite and not negative.");
  return value;
}

/// Sets the nodal values of species @p a in the host copy @p f of a batch.
void sample_species(std::vector<double> &f, const Case &setup, const int a, const Batch &batch)
{
  const SpeciesSettings &species = setup.settings.species[a];
  require(species.formula.empty() || species.shape, "The formula of species ", species.name,
          " is stored as text only, so it cannot start a run here.");
  const MeshTables &mesh = setup.plasma.mesh_of(a);
  const std::vector<double> x = mesh.node_coordinates(),
                            scales =
                                batch.velocity_scales(setup.plasma, setup.plasma.species[a].grid);
  // A formula's grid is the same at all vertices.
  std::vector<double> shape;
  for (int i = 0; i < mesh.n_dofs && species.shape && !scales.empty(); ++i)
    shape.push_back(checked_value(species, scales[0] * to_velocity(mesh.dim, &x[mesh.dim * i])));

  for (int vertex = 0; vertex < batch.n_vertices(); ++vertex) {
    const std::span values = std::span(f).subspan(
        vertex * batch.f.extent(1) + setup.plasma.first_unknown(a), mesh.n_dofs);
    const double s = scales[vertex];
    for (int i = 0; i < mesh.n_dofs; ++i)
      values[i] =
          species.shape ? s * s * s * species.density(batch.first_vertex + vertex) * shape[i] : 0;
    for (const Bump &bump :
         species.shape ? std::vector<Bump>() : species.bumps(batch.first_vertex + vertex)) {
      const double height = s * s * s * bump.height();
      for (int i = 0; i < mesh.n_dofs; ++i)
        values[i] += height * bump.shape(s * to_velocity(mesh.dim, &x[mesh.dim * i]));
    }
  }
}
} // namespace

void set_formula(SpeciesSettings &species, const int dimension, const std::string &text,
                 const std::function<double(const Velocity &)> &shape)
{
  require(species.grid_radius.has_value(), "The formula of species ", species.name,
          " needs a Grid radius, which says where to look.");
  require(species.further_components.empty() && species.ring_speed.is_zero() &&
              species.shell_speed.is_zero(),
          "Species ", species.name, " has a formula, which must give all of its f.");
  species.formula = text;
  species.shape = shape;

  // The midpoint rule, with n points along each half axis.
  const int n = dimension == 2 ? 512 : 64;
  const double h = *species.grid_radius / n;
  Moments moments;
  for (int k = 0; k < (dimension == 2 ? 2 * n * n : 8 * n * n * n); ++k) {
    const auto place = [&](const int index) { return (index % (2 * n) - n + 0.5) * h; };
    const Velocity v = dimension == 2
                           ? Velocity{{place(n + k / (2 * n)), 0, place(k)}}
                           : Velocity{{place(k / (4 * n * n)), place(k / (2 * n)), place(k)}};
    const double count = checked_value(species, v) * volume_factor(dimension, v[0]) *
                         std::pow(h, dimension),
                 mass = species.mass * count;
    moments.density += count;
    moments.momentum += mass * v[2];
    for (int axis = first_drift_axis(dimension); axis < 2; ++axis)
      moments.transverse_momentum[axis] += mass * v[axis];
    moments.parallel_energy += mass * v[2] * v[2] / 2;
    moments.perpendicular_energy += mass * (v[0] * v[0] + v[1] * v[1]) / 2;
  }
  require(moments.density > 0, "The formula of species ", species.name,
          " is zero within its Grid radius. Its velocities are in m/s.");
  const BiMaxwellian state = moments.bi_maxwellian(species.mass);
  species.parallel_temperature = state.parallel_temperature;
  species.perpendicular_temperature = state.perpendicular_temperature;
  species.drift = state.drift;
  species.transverse_drift = {state.transverse_drift[0], state.transverse_drift[1]};
  species.shape = [shape, factor = 1 / moments.density](const Velocity &v) {
    return factor * shape(v);
  };
}

std::vector<Footprint> place_initial_state(const Case &setup, const GridLadder &ladder,
                                           const Batch &batch)
{
  // A grid for several components is that of a Maxwellian which reaches as far as any of them.
  const std::vector<BiMaxwellian> states = states_of(setup, batch);
  std::vector<BiMaxwellian> envelopes = states;
  const std::size_t n_species = setup.settings.species.size();
  for (std::size_t i = 0; i < states.size(); ++i)
    if (const SpeciesSettings &species = setup.settings.species[i % n_species];
        !species.has_one_peak()) {
      double radius = make_footprint(states[i], species.mass).reach(4.5);
      for (const Bump &bump : species.bumps(batch.first_vertex + i / n_species))
        radius = std::max(radius, bump.reach(5.5));
      for (const SourceSettings &source : species.sources) {
        // The balance needs room for the Maxwellian of the same energy too.
        const Bump bump = source.bump(batch.first_vertex + i / n_species, species.mass);
        Moments moments;
        bump.add_to(moments, species.mass);
        radius = std::max(
            {radius, bump.reach(5.5),
             make_footprint(moments.bi_maxwellian(species.mass), species.mass).reach(4.5)});
      }
      const double temperature =
          species.mass * std::pow(radius / 5.5, 2) / Constants::electron_volt;
      envelopes[i] = {states[i].density, temperature, temperature};
    }

  std::vector<Footprint> prints = ladder.place(batch, envelopes);
  for (std::size_t i = 0; i < states.size(); ++i) {
    const double radius = prints[i].grid_radius;
    const SpeciesSettings &species = setup.settings.species[i % n_species];
    prints[i] = make_footprint(states[i], species.mass);
    prints[i].grid_radius = radius;
    if (!species.has_one_peak() && setup.settings.check_grids)
      for (const Bump &bump : species.all_bumps(batch.first_vertex + i / n_species))
        require(bump.reach(3.7) <= radius, "At vertex ", batch.first_vertex + i / n_species,
                " a component of species ", species.name, " needs a radius of about ",
                bump.reach(5.5), " m/s. Raise Grid radius, or leave it out.");
  }
  return prints;
}

void fill_initial_state(const Case &setup, BatchOperator &batch_operator, const Batch &batch)
{
  const std::vector<SpeciesSettings> &species = setup.settings.species;
  std::vector<BiMaxwellian> states = states_of(setup, batch);
  batch_operator.initialize(batch, states);
  if (std::ranges::all_of(species, &SpeciesSettings::is_maxwellian))
    return;

  std::vector<double> f = to_host(batch.f);
  for (int a = 0; a < std::ssize(species); ++a)
    if (!species[a].is_maxwellian())
      sample_species(f, setup, a, batch);
  copy_to_device(batch.f.data(), f.data(), f.size());
  if (!setup.plasma.corrections)
    return;

  // The mesh knows a formula's moments better than set_formula() does.
  const std::vector<BiMaxwellian> measured = batch_operator.compute_states(batch);
  for (std::size_t i = 0; i < states.size(); ++i)
    if (species[i % species.size()].shape && measured[i].parallel_temperature > 0 &&
        measured[i].perpendicular_temperature > 0) {
      const double density = states[i].density;
      states[i] = measured[i];
      states[i].density = density;
    }
  batch_operator.match_moments(batch, states);
}
} // namespace Landau
