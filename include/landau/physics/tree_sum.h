#pragma once

#include <landau/physics/collision_integral.h>
#include <landau/physics/device_mesh.h>
#include <landau/physics/point_sum.h>

namespace Landau
{
/// The integral as a PointSum, whose memory is linear in the points, for grids whose tables would
/// not fit. Without a skeleton it is the direct sum over all pairs of points.
class TreeSum : public CollisionIntegral
{
public:
  TreeSum(const GridPair &pair, const BoxSkeleton *skeleton, const WorkShare &share = {});

  void add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const override;

  const PointSum points;

  // These are public because CUDA kernels cannot be in private functions.

  /// Sets the inputs of @p n_vertices vertices from column @p first on: weight × F and weight × ∇F.
  void interpolate(double *inputs, const PerPart<ConstVector> &sources, int first,
                   int n_vertices) const;

  /// Adds one part of the outputs and the self term to the columns from @p first to @p end.
  void add_outputs(Vector dst, int part, const double *inputs, const double *outputs, int first,
                   int n_vertices, int end) const;

private:
  int dim, degree;
  double ratio;
  DeviceMesh source_cells;
  DeviceView<double *> cell_sizes, shape_values, shape_slopes;
  DeviceView<SelfTerm *> self_terms;
};
} // namespace Landau
