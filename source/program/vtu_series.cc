#include <landau/mesh/vtu_output.h>
#include <landau/program/vtu_series.h>

namespace Landau
{
VtuSeries::VtuSeries(const Case &setup)
    : plasma(setup.plasma), directory(OutputDirectory(setup.settings.output.directory).vtu())
{
}

void VtuSeries::observe(const Clock &clock, const int vertex, const std::span<const double> values,
                        const std::span<const double> velocity_scales)
{
  std::filesystem::create_directories(directory);
  std::vector<double> f(values.begin(), values.end());
  for (int g = 0; g < plasma.n_grids(); ++g) {
    const MeshTables &mesh = plasma.grids[g].mesh;
    const double scale = velocity_scales[g];
    std::vector<std::string> names;
    std::vector<std::span<const double>> fields;
    for (int a = 0; a < plasma.n_species(); ++a)
      if (plasma.species[a].grid == g) {
        const std::span<double> field = std::span(f).subspan(plasma.first_unknown(a), mesh.n_dofs);
        for (double &value : field)
          value /= scale * scale * scale;
        names.push_back(plasma.species[a].name);
        fields.emplace_back(field);
      }
    const std::string name = "vertex" + std::to_string(vertex) + "-" + names.front();
    const std::string file = name + "-" + std::to_string(clock.step) + ".vtu";
    write_vtu(directory / file, mesh, scale, names, fields, clock.time);
    series[name].emplace_back(clock.time, file);
  }
}

void VtuSeries::finish()
{
  for (const auto &[name, times_and_files] : series)
    write_pvd(directory / (name + ".pvd"), times_and_files);
}
} // namespace Landau
