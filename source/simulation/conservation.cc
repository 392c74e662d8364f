#include <landau/physics/constants.h>
#include <landau/simulation/conservation.h>
#include <landau/simulation/reductions.h>

namespace Landau
{
ConservationMonitor::ConservationMonitor(const Plasma &plasma)
{
  std::vector<Particle> list;
  for (const Species &species : plasma.species)
    list.push_back({species.mass, species.charge * Constants::elementary_charge});
  particles = to_device("Landau::ConservationMonitor::particles", list);
}

void ConservationMonitor::record(const Footprints &before, const Footprints &after,
                                 const double step, const Conditions &conditions)
{
  const auto species = particles;
  const int n_vertices = after.extent_int(0), n_species = after.extent_int(1);

  largest.density = maximum(
      "Landau::ConservationMonitor::density", n_vertices * n_species, largest.density,
      KOKKOS_LAMBDA(const int i) {
        return std::abs(after.data()[i].density / before.data()[i].density - 1);
      });

  largest.momentum = maximum(
      "Landau::ConservationMonitor::momentum", n_vertices, largest.momentum,
      KOKKOS_LAMBDA(const int vertex) {
        Velocity defect = {};
        double norm = 0;
        for (int a = 0; a < n_species; ++a) {
          const Footprint &old = before(vertex, a), &now = after(vertex, a);
          defect = defect + species(a).mass * (now.density * now.drift - old.density * old.drift) -
                   step * species(a).charge * now.density * conditions.field_at(vertex);
          norm += species(a).mass * now.density * std::sqrt(now.mean_square());
        }
        return defect.norm() / norm;
      });

  largest.energy = maximum(
      "Landau::ConservationMonitor::energy", n_vertices, largest.energy,
      KOKKOS_LAMBDA(const int vertex) {
        double defect = 0, norm = 0;
        for (int a = 0; a < n_species; ++a) {
          const Footprint &old = before(vertex, a), &now = after(vertex, a);
          const double energy = species(a).mass * now.density * now.mean_square() / 2;
          defect +=
              energy - species(a).mass * old.density * old.mean_square() / 2 -
              step * species(a).charge * now.density * (conditions.field_at(vertex) * now.drift);
          norm += energy;
        }
        return std::abs(defect) / norm;
      });
}
} // namespace Landau
