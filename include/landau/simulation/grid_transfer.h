#pragma once

#include <landau/simulation/batch_operator.h>

#include <map>
#include <utility>

namespace Landau
{
/// Carries f to another level of its grid's ladder.
///
/// With ρ the ratio of the new velocity scale to the old, the new values are ρ³ F(ρ x), and 0
/// where ρ x lies outside the mesh. BatchOperator::match_moments() then restores the moments.
class GridTransfer
{
public:
  explicit GridTransfer(BatchOperator &batch_operator) : batch_operator(batch_operator) {}

  /// Adds @p shift to the level of @p grid at the distinct @p vertices.
  void move(const Batch &batch, std::span<const int> vertices, int grid, int shift);

  /// New values from old ones, in compressed rows.
  struct Interpolation
  {
    DeviceView<int *> starts;
    DeviceView<int *> columns;
    DeviceView<double *> weights;
  };

private:
  BatchOperator &batch_operator;
  /// By grid and shift.
  std::map<std::pair<int, int>, Interpolation> interpolations;
};

/// Interpolates @p batch on the meshes of @p to. Each f keeps its density, momentum and both
/// energies to round-off. The result shares the scales and levels of @p batch.
Batch transfer_to_meshes(BatchOperator &to, BatchOperator &from, const Batch &batch);
} // namespace Landau
