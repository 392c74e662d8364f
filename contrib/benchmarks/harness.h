#pragma once

#include <landau/base/kokkos.h>
#include <landau/simulation/stopwatch.h>

#include <nlohmann/json.hpp>

#include <iostream>

namespace Landau::Benchmarks
{
using Json = nlohmann::ordered_json;

/// The median time of work() over at least @p n_runs calls and 0.3 s, after one to warm up.
template <class Work>
double median_seconds(const Work &work, const std::size_t n_runs = 5)
{
  std::vector<double> times;
  for (const Stopwatch total; times.size() <= n_runs || total.seconds() < 0.3;) {
    const Stopwatch stopwatch;
    work();
    Kokkos::fence();
    times.push_back(stopwatch.seconds());
  }
  std::sort(times.begin() + 1, times.end());
  return times[(times.size() + 1) / 2];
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
