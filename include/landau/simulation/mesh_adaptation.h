#pragma once

#include <landau/physics/plasma.h>

#include <functional>
#include <span>

namespace Landau
{
/// Tells whether to split the cell with the lowest corner @p low and edges of length @p size.
using SplitRule = std::function<bool(const Velocity &low, double size)>;

/// Refines the default mesh of a degree and a dimension. make_refined_mesh() of the mesh layer does
/// so with p4est.
using MeshRefiner =
    std::function<MeshTables(int degree, int dimension, const SplitRule &should_split)>;

struct AdaptationControl
{
  /// Bounds the estimate_cell_errors() of each cell. A Maxwellian on the default 2V Q3 mesh has
  /// under half of this.
  double tolerance = 2e-2;
  /// A mesh that would have more cells gets a looser tolerance.
  int max_cells = 2000;
};

/// The errors of some vertices in each cell, and the factor by which their velocity scale is about
/// to grow.
struct CellErrors
{
  std::vector<double> values;
  double ratio = 1;
};

/// A better mesh for these @p errors, or none if @p mesh will do.
///
/// A mesh is refined once a cell misses the tolerance, by one level and wherever half of it is
/// missed. With @p may_coarsen, it is also replaced by one that has a quarter fewer cells. Both
/// margins make changes rare.
std::optional<MeshTables> adapt_mesh(const MeshTables &mesh, std::span<const CellErrors> errors,
                                     const AdaptationControl &control, const MeshRefiner &refiner,
                                     bool may_coarsen = true);
} // namespace Landau
