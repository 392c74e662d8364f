#pragma once

#include <landau/matrix_free/space_tables.h>

namespace Landau
{
/// Lays out the geometry of a CellList's items as CellGeometry reads it.
class GeometryWriter
{
public:
  GeometryWriter(const SpaceTables &space, const CellList &list);

  /// The data of @p item as a cell of @p kind, which may be more general than its own. Throws an
  /// Error if the cell is flat or tangled.
  std::vector<double> data(int item, GeometryKind kind, bool has_volume) const;

  const std::vector<Coordinates> points;
  const std::vector<double> weights;

private:
  int dim;
  const CellList &list;
};
} // namespace Landau
