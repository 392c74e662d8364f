#include <landau/physics/tree_sum.h>

namespace Landau
{
TreeSum::TreeSum(const GridPair &pair, const BoxSkeleton *skeleton, const WorkShare &share)
    : points(pair.interaction, {pair.target.points, pair.target.low, pair.target.high},
             pair.sources, skeleton, share),
      dim(pair.source.mesh.dim), degree(pair.source.mesh.degree), ratio(pair.ratio),
      source_cells(pair.source.mesh),
      cell_sizes(to_device("Landau::TreeSum::cell_sizes", pair.source.mesh.cell_sizes)),
      shape_values(to_device("Landau::TreeSum::shape_values", pair.source.shape_values)),
      shape_slopes(to_device("Landau::TreeSum::shape_slopes", pair.source.shape_slopes)),
      self_terms(to_device("Landau::TreeSum::self_terms", pair.self_terms))
{
}

void TreeSum::add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const
{
  const Columns columns = sums[sources[diffusion_part] ? diffusion_part : drag_part].columns();
  for (int first = 0; first < columns.n_vertices; first += points.group_size()) {
    const int n_vertices = std::min(points.group_size(), columns.n_vertices - first);
    const int end = first + n_vertices < columns.n_vertices ? first + n_vertices : columns.count;
    double *inputs = points.inputs(n_vertices);
    interpolate(inputs, sources, first, n_vertices);
    const double *outputs = points.sum(n_vertices);
    for (const int part : {diffusion_part, drag_part})
      if (sources[part])
        add_outputs(sums[part].result(), part, inputs, outputs, first, n_vertices, end);
  }
}

// Beside the sum, sum factorization would save nothing.
void TreeSum::interpolate(double *inputs, const PerPart<ConstVector> &sources, const int first,
                          const int n_vertices) const
{
  const int n_directions = dim, n = degree + 1, n_local = power(n, dim),
            n_points = points.sources.site_of_point.extent_int(0);
  const std::ptrdiff_t n_sites = points.sources.n_sites();
  const DeviceMesh cells = source_cells;
  const int *site_of_point = points.sources.site_of_point.data();
  const double *sizes = cell_sizes.data(), *values = shape_values.data(),
               *slopes = shape_slopes.data(), scale = ratio;
  const GridPoint *sites = points.sources.sites.data();
  const ConstVector for_diffusion = sources[diffusion_part], for_drag = sources[drag_part];
  for_each_index(
      "Landau::TreeSum::interpolate", n_points * n_vertices, KOKKOS_LAMBDA(const int index) {
        const int point = index / n_vertices, vertex = index % n_vertices, cell = point / n_local,
                  q = point % n_local;
        const int rows[] = {q % n * n, q / n % n * n, q / (n * n) * n};
        int node = 0;
        double sums[SiteArrays::n_inputs] = {};
        for (int k = 0; k < n_local / (n * n); ++k)
          for (int j = 0; j < n; ++j)
            for (int i = 0; i < n; ++i) {
              double f = 0, g = 0;
              cells.for_each_unknown(cell, node++, [&](const int dof, const double weight) {
                f += for_diffusion ? weight * for_diffusion(dof, first + vertex) : 0;
                g += for_drag ? weight * for_drag(dof, first + vertex) : 0;
              });
              const double x = values[rows[0] + i], y = values[rows[1] + j],
                           z = n_directions == 3 ? values[rows[2] + k] : 1;
              sums[0] += f * x * y * z;
              sums[1] += g * slopes[rows[0] + i] * y * z;
              sums[2] += g * x * slopes[rows[1] + j] * z;
              sums[3] += g * x * y * slopes[rows[2] + k];
            }
        const int site = site_of_point[point];
        double *own = inputs + (vertex * n_sites + site) * SiteArrays::n_inputs;
        own[0] = sites[site].weight * sums[0];
        for (int d = 0; d < 3; ++d)
          own[1 + d] = d < n_directions ? sites[site].weight * sums[1 + d] /
                                              (scale * sizes[cell * n_directions + d])
                                        : 0;
      });
}

void TreeSum::add_outputs(const Vector dst, const int part, const double *inputs,
                          const double *outputs, const int first, const int n_vertices,
                          const int end) const
{
  const int n_directions = dim, count = n_components(dim, part);
  const std::ptrdiff_t n_targets = points.targets.n_sites(), n_sources = points.sources.n_sites();
  const int *target_site = points.targets.site_of_point.data(),
            *source_site = points.sources.site_of_point.data();
  const SelfTerm *self = self_terms.size() > 0 ? self_terms.data() : nullptr;
  for_each_index(
      "Landau::TreeSum::add_outputs", points.targets.site_of_point.extent_int(0) * (end - first),
      KOKKOS_LAMBDA(const int index) {
        const int point = index / (end - first), column = index % (end - first),
                  vertex = column < n_vertices ? column : n_vertices - 1;
        const double *sums = outputs +
                             (vertex * n_targets + target_site[point]) * SiteArrays::n_outputs +
                             (part == drag_part ? SiteArrays::first_drag : 0);
        for (int c = 0; c < count; ++c) {
          double sum = sums[c];
          if (self) {
            const double *own =
                inputs + (vertex * n_sources + source_site[point]) * SiteArrays::n_inputs;
            if (part == diffusion_part)
              sum += self[point][c] * own[0];
            else
              for (int d = 0; d < n_directions; ++d)
                sum += self[point][symmetric_index(n_directions, c, d)] * own[1 + d];
          }
          dst(count * point + c, first + column) += sum;
        }
      });
}
} // namespace Landau
