#pragma once

#include <landau/physics/point_tree.h>

namespace Landau
{
/// What the kernels of a PointSum read and write, in device memory.
struct SiteArrays
{
  /// The numbers of one site and one vertex: a, then b; and the sums with a, then those with b.
  static constexpr int n_inputs = 4, n_outputs = 9, first_drag = 6;

  LANDAU_INLINE const double *input(const std::ptrdiff_t vertex, const int site) const
  {
    return inputs + (vertex * n_sources + site) * n_inputs;
  }

  LANDAU_INLINE double *output(const std::ptrdiff_t vertex, const int site) const
  {
    return outputs + (vertex * n_targets + site) * n_outputs;
  }

  int n_vertices, n_targets, n_sources;
  const GridPoint *targets, *sources;
  const double *inputs;
  double *outputs;
};

/// The first sites of a target node and a source node, and their U over that of the first pair that
/// is like them.
struct NodePair
{
  int target, source;
  double factor;
};
} // namespace Landau
