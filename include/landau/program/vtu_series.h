#pragma once

#include <landau/simulation/run_output.h>

#include <map>

namespace Landau
{
/// Writes f in s³/m⁶ over (v_⊥, v_z) in m/s, as a time series for each vertex and grid.
///
/// The series of vertex 0 on the grid whose first species is e has the index vertex0-e.pvd and the
/// files vertex0-e-STEP.vtu, with a field for each species on that grid.
class VtuSeries : public Observer
{
public:
  explicit VtuSeries(const Case &setup);

  void observe(const Clock &clock, int vertex, std::span<const double> values,
               std::span<const double> velocity_scales) override;

  void finish() override;

private:
  const Plasma &plasma;
  std::filesystem::path directory;
  /// Times and files, by name of the series.
  std::map<std::string, std::vector<std::pair<double, std::string>>> series;
};
} // namespace Landau
