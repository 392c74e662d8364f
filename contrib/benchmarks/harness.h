#pragma once

#include <landau/base/kokkos.h>
#include <landau/simulation/stopwatch.h>

#include <nlohmann/json.hpp>

#include <functional>
#include <iostream>

namespace Landau::Benchmarks
{
using Json = nlohmann::ordered_json;

/// The median time of each of the @p works over at least @p n_runs calls and 0.3 s, after one to
/// warm up. They take turns, so that a change in the machine's speed meets all alike.
inline std::vector<double> median_seconds_in_turn(const std::vector<std::function<void()>> &works,
                                                  const std::size_t n_runs = 5)
{
  std::vector<std::vector<double>> times(works.size());
  for (const Stopwatch total; times[0].size() <= n_runs || total.seconds() < 0.3 * works.size();)
    for (std::size_t k = 0; k < works.size(); ++k) {
      const Stopwatch stopwatch;
      works[k]();
      Kokkos::fence();
      times[k].push_back(stopwatch.seconds());
    }
  std::vector<double> medians;
  for (std::vector<double> &own : times) {
    std::sort(own.begin() + 1, own.end());
    medians.push_back(own[(own.size() + 1) / 2]);
  }
  return medians;
}

inline double median_seconds(const std::function<void()> &work, const std::size_t n_runs = 5)
{
  return median_seconds_in_turn({work}, n_runs)[0];
}

/// Each argument is a JSON object that overrides some of @p defaults. Prints each with the figures
/// that measure(options) gives, as a line of JSON.
template <class Measure>
int run(int argc, char **argv, const Json &defaults, const Measure &measure)
try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc == 1)
    std::cerr << "Give one or more JSON objects with some of the keys " << defaults << '\n';
  for (int i = 1; i < argc; ++i) {
    Json given = Json::parse(argv[i]), options = defaults;
    for (const auto &[key, value] : given.items())
      options.at(key) = value;
    given.update(measure(options));
    std::cout << given << std::endl;
  }
  return argc == 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
} // namespace Landau::Benchmarks
