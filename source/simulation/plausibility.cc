#include <landau/base/error.h>
#include <landau/simulation/communicator.h>
#include <landau/simulation/plausibility.h>
#include <landau/simulation/survey.h>

#include <unistd.h>

namespace Landau
{
// A card's own allocator refuses at once, with the size.
void require_memory(const Plasma &plasma, const int n_vertices, const double table_bytes)
{
  const double per_vertex =
      sizeof(double) * (plasma.n_unknowns() + 2. * ledger_entry(plasma.n_species())) +
      2. * sizeof(Footprint) * plasma.n_species();
  const double available = 1. * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const Communicator communicator;
  const double state = communicator.sum_on_machine(per_vertex * n_vertices),
               tables = communicator.sum_on_machine(table_bytes);
  const double needed = state + tables;
  const char *remedy =
      state > tables
          ? "Use more machines, or fewer vertices."
          : "Most is for collision tables. Use fewer grids or cells, or fewer ranks on a machine.";
  communicator.together([&] {
    require(on_gpu || needed < available, "The run needs at least ", std::ceil(1e-9 * needed),
            " GB, but this machine has ", std::floor(1e-9 * available), " GB. ", remedy);
  });
}

void point_out_doubts(std::ostream &out, const Settings &settings)
{
  double density = 0;
  for (const BackgroundSettings &background : settings.backgrounds)
    density = std::max(density, std::ranges::max(background.density.values));
  for (const SpeciesSettings &species : settings.species) {
    density = std::max(density, std::ranges::max(species.density.values));
    const double temperature = std::max(std::ranges::max(species.parallel_temperature.values),
                                        std::ranges::max(species.perpendicular_temperature.values));
    const double theta = temperature * Constants::electron_volt /
                         (species.mass * std::pow(Constants::speed_of_light, 2));
    if (theta > 0.02 && !settings.is_relativistic)
      out << "Note: species " << species.name << " has T/mc² = " << theta
          << ", so rates are off by about twice that. Temperatures are in eV; consider "
             "Relativistic = true.\n";
  }
  if (density < 2e15)
    out << "Note: the highest density is " << density
        << " per m³. If that is per cm³, multiply densities by 1e6.\n";
}
} // namespace Landau
