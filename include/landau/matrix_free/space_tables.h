#pragma once

#include <landau/matrix_free/geometry.h>
#include <landau/matrix_free/mesh_tables.h>
#include <landau/matrix_free/quadrature.h>

#include <array>
#include <functional>

namespace Landau
{
using Coordinates = std::array<double, 3>;

/// A map x(ξ) at one point. Directions that a mesh does not have keep their defaults.
struct MapSample
{
  Coordinates x = {};
  /// ∂x_d/∂ξ_e as [d][e].
  std::array<Coordinates, 3> jacobian = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  /// The sample at ξ + @p step, if the map is affine.
  MapSample moved(const Coordinates &step) const;
};

/// Cells or boundary faces. A face is stored as its cell, turned so that the face is at ξ = 0 in
/// the last direction.
struct CellList
{
  struct Item
  {
    GeometryKind kind;
    /// A curved item has a sample for each point, and any other one at ξ = 0.
    std::size_t first_sample;
    unsigned boundary_id = 0;
  };

  std::span<const int> dofs_of(const std::size_t item) const
  {
    const std::size_t size = dofs.size() / items.size();
    return {&dofs[item * size], size};
  }

  bool holds_faces = false;
  std::vector<Item> items;
  /// Positions in a vector, as [item][component][node], the first direction fastest.
  std::vector<int> dofs;
  std::vector<MapSample> samples;
};

/// One rank's share of a Q_p space with any geometry, as flat host arrays: what MatrixFree needs.
///
/// As in deal.II, a vector has an entry for each degree of freedom, constrained or not: first the
/// owned ones, then the ghosts.
struct SpaceTables
{
  /// An empty space. The points of @p rule must be distinct, and symmetric like its weights.
  SpaceTables(int dim, int degree, int n_components, Quadrature1D rule);

  /// The space of @p mesh, with its hanging nodes after its unknowns and the components of a node
  /// side by side. If there is a @p deformation, it maps the mesh's coordinates to the domain.
  SpaceTables(const MeshTables &mesh, int n_components, Quadrature1D rule,
              const std::function<MapSample(const Coordinates &)> &deformation = {});

  int dofs_per_cell() const { return n_components * power(degree + 1, dim); }

  /// The tensor product of the rule in the first @p n_directions directions.
  std::vector<Coordinates> unit_points(int n_directions) const;
  std::vector<double> unit_weights(int n_directions) const;

  /// Where add_face() needs its samples. Face 2 d + s of the unit cell is ξ_d = s.
  std::vector<Coordinates> face_points(int face) const;

  /// Adds a cell with its map at unit_points(dim). Only a curved cell keeps all samples.
  void add_cell(std::span<const int> dofs, std::span<const MapSample> samples);

  /// Adds a face of the cell with these @p dofs, with the cell's map at face_points().
  void add_face(int face, unsigned boundary_id, std::span<const int> dofs,
                std::span<const MapSample> samples);

  /// For each degree of freedom, whether it is a ghost or is constrained to one.
  std::vector<bool> find_ghost_readers() const;

  int dim, degree, n_components;
  Quadrature1D rule;
  int n_owned = 0;
  /// The length of a vector, with its ghosts.
  int n_dofs = 0;
  CellList cells, faces = {.holds_faces = true};
  /// The degree of freedom that each row of the constraints gives. Its terms are not constrained.
  std::vector<int> constrained_dofs;
  ConstraintRows constraints;
  /// For each degree of freedom, n_components × a number for its node + its component. It may be
  /// empty if there is one component.
  std::vector<int> labels;

private:
  void add_affine_cell(std::span<const int> dofs, MapSample origin, double tolerance);

  std::vector<Coordinates> cell_points;
};
} // namespace Landau
