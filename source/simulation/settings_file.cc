#include <landau/base/error.h>
#include <landau/simulation/settings_file.h>

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>>
{
  static void to_json(json &node, const std::optional<T> &value)
  {
    node = value ? json(*value) : json();
  }

  static void from_json(const json &node, std::optional<T> &value)
  {
    value = node.is_null() ? std::nullopt : std::optional(node.get<T>());
  }
};

namespace Landau
{
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VertexRange, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Component, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceSettings, name, start, stop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackgroundSettings, name, mass, charge)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Knot, time, factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SpeciesSettings, name, mass, charge, grid_radius, grid_levels,
                                   further_components, formula, sources, outflow_speed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AdaptationControl, tolerance, max_cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeSettings, end, step, tolerance, solver, block_method, scheme,
                                   accuracy, is_steady)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputSettings, directory, step_interval, vertices,
                                   observation_interval, observed_vertices, checkpoint,
                                   checkpoint_interval, times, exchange)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, n_vertices, species, field_waveform, avalanche_energy,
                                   backgrounds, collisions, is_relativistic, coulomb_logarithm,
                                   corrections, sum_tolerance, share_grids, check_grids, adaptation,
                                   time, output)

namespace
{
template <class AnySettings, class Visitor>
void for_each_profile(AnySettings &settings, const Visitor &visit)
{
  visit("electric field", settings.electric_field);
  visit("electric field x", settings.transverse_field[0]);
  visit("electric field y", settings.transverse_field[1]);
  visit("current density", settings.current_density);
  visit("magnetic field", settings.magnetic_field);
  for (auto &background : settings.backgrounds) {
    visit("background: " + background.name + " density", background.density);
    visit("background: " + background.name + " temperature", background.temperature);
  }
  const auto visit_component = [&](const std::string &label, auto &c) {
    visit(label + " density", c.density);
    visit(label + " parallel temperature", c.parallel_temperature);
    visit(label + " perpendicular temperature", c.perpendicular_temperature);
    visit(label + " drift", c.drift);
    visit(label + " drift x", c.transverse_drift[0]);
    visit(label + " drift y", c.transverse_drift[1]);
    visit(label + " ring speed", c.ring_speed);
    visit(label + " shell speed", c.shell_speed);
  };
  for (auto &species : settings.species) {
    visit(species.name + " loss rate", species.loss_rate);
    for_each_component(species, visit_component);
    for (auto &source : species.sources)
      visit_component(species.name + " " + source.name, source);
  }
}
} // namespace

void write_settings(const Hdf5Group &parent, const Settings &settings)
{
  parent.write_string("settings", nlohmann::json(settings).dump(2));
  const Hdf5Group profiles = parent.create_group("profiles");
  for_each_profile(settings, [&](const std::string &name, const Profile &profile) {
    profiles.write_array(name, profile.values);
  });
}

Settings read_settings(const Hdf5Group &parent)
{
  Settings settings;
  try {
    nlohmann::json::parse(parent.read_string("settings")).get_to(settings);
  } catch (const nlohmann::json::exception &error) {
    fail("Cannot read ", parent.describe("settings"), ": ", error.what());
  }
  const Hdf5Group profiles = parent.open_group("profiles");
  for_each_profile(settings, [&](const std::string &name, Profile &profile) {
    profile = profiles.read_array<double>(name);
  });
  settings.validate();
  return settings;
}
} // namespace Landau
