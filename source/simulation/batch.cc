#include <landau/base/error.h>
#include <landau/simulation/batch.h>

namespace Landau
{
std::vector<double> Batch::velocity_scales(const Plasma &plasma, const int grid) const
{
  std::vector<double> scales = scale.size() > 0 ? to_host(scale) : std::vector(n_vertices(), 1.);
  const std::vector<int> levels = to_host(level);
  for (std::size_t i = 0; i < scales.size(); ++i)
    scales[i] *= plasma.grids[grid].unit *
                 level_ratio(levels.empty() ? 0 : levels[i * plasma.n_grids() + grid]);
  return scales;
}

Batch Batch::slice(const int begin, const int end) const
{
  require(0 <= begin && begin <= end && end <= n_vertices(), "Vertices ", begin, " to ", end,
          " are no part of a batch of ", n_vertices(), ".");
  const std::pair range(begin, end);
  Batch part = {.f = Kokkos::subview(f, range, Kokkos::ALL), .first_vertex = first_vertex + begin};
  if (scale.size() > 0)
    part.scale = Kokkos::subview(scale, range);
  if (level.size() > 0)
    part.level = Kokkos::subview(level, range, Kokkos::ALL);
  if (ledger.size() > 0)
    part.ledger = Kokkos::subview(ledger, range, Kokkos::ALL);
  return part;
}

Batch make_batch(const Plasma &plasma, const int n_vertices)
{
  require(n_vertices >= 0, "A batch cannot have ", n_vertices, " vertices.");
  Batch batch = {.f = DeviceView<double **>("Landau::Batch::f", n_vertices, plasma.n_unknowns()),
                 .scale = allocate<double *>("Landau::Batch::scale", n_vertices),
                 .level = DeviceView<int **>("Landau::Batch::level", n_vertices, plasma.n_grids())};
  Kokkos::deep_copy(batch.scale, 1.);
  return batch;
}

DeviceView<double **> make_ledger(const Plasma &plasma, const int n_vertices)
{
  return DeviceView<double **>("Landau::Batch::ledger", n_vertices,
                               ledger_entry(plasma.n_species()));
}
} // namespace Landau
