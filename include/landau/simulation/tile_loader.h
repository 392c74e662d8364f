#pragma once

#include <landau/physics/tile.h>
#include <landau/simulation/batch.h>

#include <functional>
#include <optional>

namespace Landau
{
/// Moves vertices between a Batch, where a vertex is contiguous, and the rows of a Tile.
class TileLoader
{
public:
  /// Some vertices, and their Tile::levels.
  struct Group
  {
    std::vector<int> levels;
    std::vector<int> vertices;
  };

  explicit TileLoader(const Discretization &discretization);

  /// Throws an Error unless the arrays fit the plasma and each other, and hold usable numbers.
  void validate(const Batch &batch, const PerVertex &step = {},
                const Conditions &conditions = {}) const;

  void require_shape(const DeviceView<const double **> &values, int n_vertices) const;

  /// The vertices of a group have the same ratios of scales.
  std::vector<Group> group_by_levels(const Batch &batch) const;

  /// The most vertices in a tile that suits all of the hardware.
  int tile_size() const;

  /// Cuts such @p groups into tiles of @p size, which is rounded up to whole packs, and joins small
  /// ones.
  std::vector<Group> make_tiles(std::span<const Group> groups, int size) const;

  /// Makes @p vertices the current tile, padded with copies of the last one. Without a @p step the
  /// tile has a step of 1 s and the time of @p conditions.
  Tile load(const Batch &batch, std::span<const int> levels, std::span<const int> vertices,
            const Conditions &conditions = {}, const std::optional<PerVertex> &step = {});

  /// Validates the arguments, and calls work(tile, its vertices) for each tile of the batch.
  void for_each_tile(const Batch &batch, const Conditions &conditions,
                     const std::function<void(const Tile &, std::span<const int>)> &work);

  /// Work vector @p slot of the current tile.
  Vector vector(int slot);

  /// Copies the current tile's part of @p values into work vector @p slot.
  Vector gather(int slot, const DeviceView<const double **> &values);

  /// The reverse; with @p status, for the converged vertices only.
  void scatter(const DeviceView<double **> &values, ConstVector rows,
               Rows<const int> status = {}) const;

  /// See KineticEquation::n_known_vertices().
  int n_known_vertices = std::numeric_limits<int>::max();

private:
  const Discretization &discretization;
  DeviceView<double *> units;

  Columns columns;
  int n_vertices = 0;
  const int *vertex_of_column = nullptr;
  Workspace<int> vertex_storage{"Landau::TileLoader::vertices"};
  Workspace<int> index_storage{"Landau::TileLoader::indices"};
  Workspace<double> condition_storage{"Landau::TileLoader::conditions"};
  Workspace<double> ledger_storage{"Landau::TileLoader::ledger"};
  std::vector<Workspace<double>> vectors;
};
} // namespace Landau
