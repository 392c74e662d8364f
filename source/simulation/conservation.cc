#include <landau/simulation/conservation.h>

namespace Landau
{
namespace
{
struct Balances
{
  LANDAU_INLINE double defect(const int vertex, const int a, const int k) const
  {
    double sum = after(vertex, a).totals[k] - before(vertex, a).totals[k];
    for (int entry = ledger_entry(a) + k; entry < ledger_entry(a + 1); entry += Totals::size)
      sum -= ledger(vertex, entry) - old_ledger(vertex, entry);
    return sum;
  }

  LANDAU_INLINE double turnover(const int vertex, const int a, const int k) const
  {
    double sum = 0;
    for (int entry = ledger_entry(a) + k; entry < ledger_entry(a + 1); entry += Totals::size)
      sum += std::abs(ledger(vertex, entry));
    return sum;
  }

  LANDAU_INLINE ConservationErrors errors(const int vertex) const
  {
    ConservationErrors result;
    if (after(vertex, 0).totals.density == 0)
      return result;
    Velocity momentum = {};
    double energy = 0, momentum_size = 0, energy_size = 0;
    for (int a = 0; a < after.extent_int(1); ++a) {
      const Totals &now = after(vertex, a).totals;
      result.density = std::fmax(result.density, std::abs(defect(vertex, a, 0)) /
                                                     (now.density + turnover(vertex, a, 0)));
      momentum_size += std::sqrt(2 * masses(a) * now.density * now.energy);
      for (int d = 0; d < 3; ++d) {
        momentum[d] += defect(vertex, a, 1 + d);
        momentum_size += turnover(vertex, a, 1 + d);
      }
      energy += defect(vertex, a, 4);
      energy_size += now.energy + turnover(vertex, a, 4);
    }
    return {result.density, momentum.norm() / momentum_size, std::abs(energy) / energy_size};
  }

  LANDAU_INLINE void operator()(const int vertex, double &density, double &momentum,
                                double &energy) const
  {
    const ConservationErrors own = errors(vertex);
    density = std::fmax(density, own.density);
    momentum = std::fmax(momentum, own.momentum);
    energy = std::fmax(energy, own.energy);
  }

  Footprints before, after;
  ConservationMonitor::Ledger old_ledger, ledger;
  DeviceView<double *> masses;
};
} // namespace

ConservationMonitor::ConservationMonitor(const Plasma &plasma)
{
  std::vector<double> list;
  for (const Species &species : plasma.species)
    list.push_back(species.mass);
  masses = to_device("Landau::ConservationMonitor::masses", list);
}

void ConservationMonitor::record(const Footprints &before, const Footprints &after,
                                 const Ledger &old_ledger, const Ledger &ledger)
{
  using Max = Kokkos::Max<double>;
  ConservationErrors found;
  Kokkos::parallel_reduce("Landau::ConservationMonitor::record", index_range(after.extent_int(0)),
                          Balances{before, after, old_ledger, ledger, masses}, Max(found.density),
                          Max(found.momentum), Max(found.energy));
  largest = {std::fmax(largest.density, found.density), std::fmax(largest.momentum, found.momentum),
             std::fmax(largest.energy, found.energy)};
}
} // namespace Landau
