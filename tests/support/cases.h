#pragma once

// The reference cases and the benchmark batches, for core tests and benchmarks.

#include <landau/physics/constants.h>
#include <landau/simulation/batch_stepper.h>
#include <landau/simulation/mesh_file.h>

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include <random>

namespace Landau::Testing
{
inline const std::filesystem::path source_directory = LANDAU_SOURCE_DIR;

inline MeshTables read_test_mesh(const std::string &name)
{
  return read_mesh_file(source_directory / "tests/data" / (name + ".h5"));
}

inline nlohmann::json read_case_json(const std::string &name)
{
  return nlohmann::json::parse(std::ifstream(source_directory / "cases" / (name + ".json")));
}

struct ReferenceCase
{
  Plasma plasma;
  /// For each species.
  std::vector<BiMaxwellian> states;
  double field = 0, step = 0;
  int n_steps = 0;
};

inline ReferenceCase read_case(const std::string &name)
{
  const nlohmann::json json = read_case_json(name);
  ReferenceCase result = {.field = json["field"], .step = json["dt"], .n_steps = json["steps"]};
  result.plasma.coulomb_logarithm = json["coulomb_log"].get<double>();
  result.plasma.corrections = false;
  for (const auto &grid : json["grids"])
    result.plasma.grids.push_back(
        {read_test_mesh((json["dimension"] == 3 ? "graded3_q" : "graded_q") +
                        json["degree"].dump() + "_l" + grid["levels"].dump()),
         grid["radius"]});
  for (const auto &s : json["species"]) {
    result.plasma.species.push_back({s["name"], s["mass"], s["charge"], s["grid"]});
    result.states.push_back({s["density"], s["T_par"], s["T_perp"], s["drift"]});
  }
  return result;
}

/// Three species on two grids of different size, with no symmetry in their drifts.
inline ReferenceCase skewed_3v_case(const MeshTables &mesh)
{
  return {.plasma = {{{"H", 1.67262192369e-27, 1, 0},
                      {"D", 3.3435837724e-27, 1, 1},
                      {"He", 6.6446573357e-27, 2, 1}},
                     {{mesh, 1.7e6}, {mesh, 1.1e6}}},
          .states = {{1e20, 900, 1100, 6e4, {-5e4, 3e4}},
                     {5e19, 1000, 900, -2e4, {1e4, 4e4}},
                     {1e19, 1500, 1600, 0, {3e4, 0}}},
          .field = 10,
          .step = 1e-4,
          .n_steps = 1};
}

inline void append_scaled(std::vector<BiMaxwellian> &batch, const std::vector<BiMaxwellian> &states,
                          const double density_factor, const double temperature_factor)
{
  for (const BiMaxwellian &s : states)
    batch.push_back({s.density * density_factor, s.parallel_temperature * temperature_factor,
                     s.perpendicular_temperature * temperature_factor, s.drift,
                     s.transverse_drift});
}

/// Densities × (1 + s/2) and temperatures × (1 + s/5), with s from −½ to ½.
inline std::vector<BiMaxwellian> narrow_batch(const std::vector<BiMaxwellian> &states,
                                              const int n_vertices)
{
  std::vector<BiMaxwellian> batch;
  for (int b = 0; b < n_vertices; ++b) {
    const double s = n_vertices > 1 ? b / (n_vertices - 1.) - 0.5 : 0;
    append_scaled(batch, states, 1 + s / 2, 1 + s / 5);
  }
  return batch;
}

/// Densities × 10^[−2, 1] and temperatures × 3^[−0.8, 0.2], random and unsorted.
inline std::vector<BiMaxwellian> wide_batch(const std::vector<BiMaxwellian> &states,
                                            const int n_vertices)
{
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<BiMaxwellian> batch;
  for (int b = 0; b < n_vertices; ++b) {
    const double density_factor = std::pow(10, 3 * uniform(random) - 2);
    append_scaled(batch, states, density_factor, std::pow(3, uniform(random) - 0.8));
  }
  return batch;
}

/// A batch on the plasma's own grids with the given states, as [vertex][species].
inline Batch initial_batch(BatchOperator &op, const std::vector<BiMaxwellian> &states)
{
  Batch batch = make_batch(op.plasma(), static_cast<int>(states.size()) / op.plasma().n_species());
  op.initialize(batch, states);
  return batch;
}
} // namespace Landau::Testing
