#include <landau/base/error.h>
#include <landau/simulation/batch.h>

namespace Landau
{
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
} // namespace Landau
