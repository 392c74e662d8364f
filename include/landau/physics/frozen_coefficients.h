#pragma once

#include <landau/base/pack_team.h>
#include <landau/physics/discretization.h>

namespace Landau
{
/// Where the rows of a tile's vertices are in a vector: either the tile's own layout, or a Batch's.
struct TileAddress
{
  static TileAddress of_tile(const Columns &columns)
  {
    return {columns.n_vertices, nullptr, 1, columns.stride};
  }

  LANDAU_INLINE std::ptrdiff_t operator()(const int row, const int column) const
  {
    return (vertex_of_column ? vertex_of_column[column] : column) * vertex_stride +
           row * row_stride;
  }

  /// Later columns are idle.
  int n_vertices;
  const int *vertex_of_column;
  std::ptrdiff_t vertex_stride, row_stride;
};

/// A WeakForm without its source, for the vertices of a tile: all that the species blocks of its
/// matrix depend on. It is stored for one pack of vertices after the other, with the rows of each
/// point and then the diagonal.
///
/// A few vertices would leave most lanes idle, so then consecutive species of a mesh share the rows
/// of the first of them, with #lanes_per_species each.
struct FrozenCoefficients
{
  /// The flux is D ∇F + V F, and the value is c F. A point's rows are those of D, V and c, all with
  /// the volume_factor().
  LANDAU_INLINE static constexpr int rows_per_point(const int dim)
  {
    return n_symmetric(dim) + dim + 1;
  }

  LANDAU_INLINE Lanes<double> points(const int vertex, const SpeciesLayout &layout) const
  {
    return rows(vertex).from(rows_per_point(dim) * layout.first_point);
  }

  LANDAU_INLINE Lanes<double> diagonal(const int vertex, const SpeciesLayout &layout) const
  {
    return rows(vertex).from(rows_per_point(dim) * n_points + layout.first_row);
  }

  LANDAU_INLINE Lanes<double> rows(const int vertex) const
  {
    const int lane = vertex % pack_width;
    return {data + std::ptrdiff_t{vertex - lane} * n_rows + lane, pack_width};
  }

  LANDAU_INLINE int species_per_pack() const { return pack_width / lanes_per_species; }

  double *data;
  int dim, n_points, n_rows, lanes_per_species;
};
} // namespace Landau
