#pragma once

#include <landau/physics/constants.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/mesh_file.h>

namespace Landau::Testing
{
inline constexpr double deuteron_mass = 3.3435837724e-27;

inline SpeciesSettings electrons(const Profile &density, const Profile &temperature)
{
  return {{"e", density, temperature, temperature}, Constants::electron_mass, -1};
}

inline SpeciesSettings deuterons(const Profile &density, const Profile &temperature)
{
  return {{"D", density, temperature, temperature}, deuteron_mass, 1};
}

/// The case that the program would make of @p settings, with Q3 meshes from tests/data.
inline Case make_q3_case(const Settings &settings)
{
  return make_case(settings, [](const std::optional<int> levels) {
    return read_mesh_file(LANDAU_SOURCE_DIR "/tests/data/" +
                          (levels ? "graded_q3_l" + std::to_string(*levels) : "default_q3") +
                          ".h5");
  });
}

/// Settings whose only other choices are an end time of 1 s and the number of vertices.
inline Settings settings_of(const std::vector<SpeciesSettings> &species, const int n_vertices = 1)
{
  Settings settings;
  settings.n_vertices = n_vertices;
  settings.species = species;
  settings.time.end = 1;
  return settings;
}
} // namespace Landau::Testing
