#include <landau/base/error.h>
#include <landau/physics/constants.h>
#include <landau/simulation/grid_choice.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace Landau
{
namespace
{
bool is_within(const double factor, const double a, const double b)
{
  return a <= factor * b && b <= factor * a;
}

/// The temperature of the ions that the others mostly collide with, or else of the electrons.
double background_temperature(const Settings &settings, const int vertex)
{
  const auto weight = [&](const SpeciesSettings &s) {
    return s.density(vertex) * s.charge * s.charge * std::sqrt(s.mass);
  };
  return std::max_element(settings.species.begin(), settings.species.end(),
                          [&](const auto &a, const auto &b) { return weight(a) < weight(b); })
      ->initial_state(vertex)
      .temperature();
}

/// Different charges relax at different rates, so they stay alike only near the background.
bool stay_alike(const Settings &settings, const SpeciesSettings &a, const SpeciesSettings &b)
{
  if (!is_within(1.05, a.mass, b.mass) || !a.has_one_peak() || !b.has_one_peak())
    return false;
  for (int vertex = 0; vertex < settings.n_vertices; ++vertex) {
    const BiMaxwellian first = a.initial_state(vertex), second = b.initial_state(vertex);
    const double thermal_speed =
        std::sqrt(first.parallel_temperature * Constants::electron_volt / a.mass);
    if (!is_within(1.25, first.parallel_temperature, second.parallel_temperature) ||
        !is_within(1.25, first.perpendicular_temperature, second.perpendicular_temperature) ||
        (first.mean_velocity() - second.mean_velocity()).norm() > thermal_speed / 2)
      return false;
    if (a.charge != b.charge && !is_within(2, std::sqrt(first.temperature() * second.temperature()),
                                           background_temperature(settings, vertex)))
      return false;
  }
  return true;
}

bool can_share(const Settings &settings, const SpeciesSettings &a, const SpeciesSettings &b)
{
  return a.grid_radius == b.grid_radius && a.grid_levels == b.grid_levels &&
         (a.grid_radius || (settings.share_grids && stay_alike(settings, a, b)));
}

/// The radius of a grid that cannot follow its species.
std::optional<double> fixed_radius(const Settings &settings, const SpeciesSettings &species)
{
  if (species.outflow_speed)
    return outflow_margin * *species.outflow_speed;
  if (!settings.is_relativistic)
    return {};
  // It reaches the kinetic energy of 5.5 standard deviations, also once the hottest has heated it.
  double radius = 0;
  for (int vertex = 0; vertex < settings.n_vertices; ++vertex) {
    std::vector<Bump> bumps = species.all_bumps(vertex);
    double hottest = 0;
    for (const SpeciesSettings &other : settings.species)
      hottest = std::max(hottest, other.initial_state(vertex).temperature());
    for (const BackgroundSettings &background : settings.backgrounds)
      hottest = std::max(hottest, background.temperature(vertex));
    bumps.push_back(Component{"", 1, hottest, hottest}.bump(0, species.mass));
    for (const Bump &bump : bumps) {
      const double width = 5.5 * std::max(bump.parallel_width, bump.perpendicular_width);
      radius = std::max(radius,
                        bump.reach(5.5 * std::hypot(1, width / (2 * Constants::speed_of_light))));
    }
  }
  return radius;
}

void require_axisymmetric(const Settings &settings)
{
  const auto vanishes = [](const std::array<Profile, 2> &xy) {
    return xy[0].is_zero() && xy[1].is_zero();
  };
  require(vanishes(settings.transverse_field),
          "An electric field along x or y needs Dimension = 3.");
  const auto check = [&](const std::string &label, const Component &component) {
    require(vanishes(component.transverse_drift), "Species ", label,
            " drifts along x or y, which needs Dimension = 3.");
  };
  for (const SpeciesSettings &species : settings.species) {
    for_each_component(species, check);
    for (const SourceSettings &source : species.sources)
      check(species.name + " " + source.name, source);
  }
}
} // namespace

Case make_case(Settings settings, const MeshMaker &make_mesh)
{
  settings.validate();
  Plasma plasma = settings.empty_plasma();
  for (SpeciesSettings &species : settings.species)
    if (!species.grid_radius)
      species.grid_radius = fixed_radius(settings, species);

  std::map<std::optional<int>, MeshTables> meshes;
  std::vector<std::vector<const SpeciesSettings *>> groups;
  for (const SpeciesSettings &species : settings.species) {
    const auto accepts = [&](const auto &group) {
      return std::all_of(group.begin(), group.end(), [&](const SpeciesSettings *member) {
        return can_share(settings, species, *member);
      });
    };
    const auto grid = std::find_if(groups.begin(), groups.end(), accepts) - groups.begin();
    if (grid == plasma.n_grids()) {
      if (!meshes.contains(species.grid_levels))
        meshes[species.grid_levels] = make_mesh(species.grid_levels);
      // With this unit, grids on the same level are sized for the same temperature.
      const double unit_at_1_ev = 5.5 * std::sqrt(Constants::electron_volt / species.mass);
      plasma.grids.push_back(
          {meshes[species.grid_levels], species.grid_radius.value_or(unit_at_1_ev)});
      groups.emplace_back();
    }
    groups[grid].push_back(&species);
    plasma.species.push_back({species.name, species.mass, species.charge, static_cast<int>(grid)});
  }
  plasma.validate();
  if (plasma.dimension() == 2)
    require_axisymmetric(settings);
  return {std::move(settings), std::move(plasma)};
}

std::vector<bool> find_movable_grids(const Case &setup)
{
  std::vector<bool> movable(setup.plasma.grids.size());
  for (int a = 0; a < setup.plasma.n_species(); ++a)
    movable[setup.plasma.species[a].grid] = !setup.settings.species[a].grid_radius;
  return movable;
}
} // namespace Landau
