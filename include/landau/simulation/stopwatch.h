#pragma once

#include <chrono>

namespace Landau
{
/// Wall-clock time since construction or the last lap().
class Stopwatch
{
public:
  double seconds() const { return std::chrono::duration<double>(now() - start).count(); }

  /// Returns seconds() and starts anew.
  double lap()
  {
    const double elapsed = seconds();
    start = now();
    return elapsed;
  }

private:
  static std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }

  std::chrono::steady_clock::time_point start = now();
};
} // namespace Landau
