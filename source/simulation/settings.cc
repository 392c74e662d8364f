#include <landau/simulation/settings.h>

#include <algorithm>
#include <cmath>

namespace Landau
{
Bump Component::bump(const int vertex, const double mass) const
{
  const auto width = [&](const Profile &temperature) {
    return std::sqrt(temperature(vertex) * Constants::electron_volt / mass);
  };
  return {density(vertex),
          width(parallel_temperature),
          width(perpendicular_temperature),
          {{transverse_drift[0](vertex), transverse_drift[1](vertex), drift(vertex)}},
          ring_speed(vertex),
          shell_speed(vertex)};
}

// A speed is zero at all vertices or at none.
bool SpeciesSettings::is_maxwellian() const
{
  return further_components.empty() && formula.empty() && ring_speed(0) == 0 && shell_speed(0) == 0;
}

std::vector<Bump> SpeciesSettings::bumps(const int vertex) const
{
  std::vector<Bump> all = {bump(vertex, mass)};
  for (const Component &component : further_components)
    all.push_back(component.bump(vertex, mass));
  return all;
}

std::vector<Bump> SpeciesSettings::all_bumps(const int vertex) const
{
  std::vector<Bump> all = formula.empty() ? bumps(vertex) : std::vector<Bump>();
  for (const SourceSettings &source : sources)
    all.push_back(source.bump(vertex, mass));
  return all;
}

BiMaxwellian SpeciesSettings::initial_state(const int vertex) const
{
  if (is_maxwellian())
    return {density(vertex),
            parallel_temperature(vertex),
            perpendicular_temperature(vertex),
            drift(vertex),
            {transverse_drift[0](vertex), transverse_drift[1](vertex)}};
  Moments moments;
  for (const Bump &each : bumps(vertex))
    each.add_to(moments, mass);
  return moments.bi_maxwellian(mass);
}

int Settings::electrons() const
{
  const auto found = std::ranges::find_if(species, &SpeciesSettings::is_electron);
  return found == species.end() ? -1 : static_cast<int>(found - species.begin());
}

std::vector<BackgroundSettings> Settings::all_backgrounds() const
{
  std::vector<BackgroundSettings> all = backgrounds;
  for (std::size_t a = 0; a < species.size() && collisions == Collisions::test_particle; ++a) {
    const SpeciesSettings &s = species[a];
    std::vector<double> temperatures(n_vertices);
    for (int vertex = 0; vertex < n_vertices; ++vertex)
      temperatures[vertex] =
          (s.parallel_temperature(vertex) + 2 * s.perpendicular_temperature(vertex)) / 3;
    all.push_back({s.name, s.mass, s.charge, s.density, temperatures});
  }
  return all;
}

Plasma Settings::empty_plasma() const
{
  return {.coulomb_logarithm = coulomb_logarithm,
          .corrections = corrections,
          .sum_tolerance = sum_tolerance,
          .collisions = collisions,
          .is_relativistic = is_relativistic};
}

std::vector<BiMaxwellian> Settings::initial_states(const VertexRange &vertices) const
{
  std::vector<BiMaxwellian> states;
  states.reserve(vertices.size() * species.size());
  for (int vertex = vertices.begin; vertex < vertices.end; ++vertex)
    for (const SpeciesSettings &s : species)
      states.push_back(s.initial_state(vertex));
  return states;
}
} // namespace Landau
