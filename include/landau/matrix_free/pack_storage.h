#pragma once

#include <landau/matrix_free/hanging_nodes.h>
#include <landau/matrix_free/space_tables.h>

namespace Landau
{
/// What the lanes of a pack have in common.
struct PackInfo
{
  /// The start of its CellGeometry, in SIMD values.
  std::size_t geometry;
  /// The pack of PackTables::entries that holds its degrees of freedom, constrained or not.
  int plain_pack;
  /// The union of its hanging masks.
  int hanging_lines;
  unsigned boundary_id;
  GeometryKind kind;
  bool has_negative_entries;
  /// Whether some pack of its block has hanging lines, since a block shares its barriers.
  bool block_hangs;
};

/// What a kernel knows of a CellList. Cells come in packs whose lanes are interleaved.
template <class Number>
struct PackTables
{
  const PackInfo *packs;
  /// As [pack][component][node][lane]: a position in the vector or a row of the constraints.
  const int *entries;
  /// As [pack][component][lane].
  const HangingBits<Number> *hanging_masks;
  const Number *geometry;
  const Number *unit_weights;
  const Number *unit_points;
  ConstraintMap<Number> constraints;
};

/// How cells are packed. The default leaves each alone, in its place and with general constraints.
struct Packing
{
  int n_lanes = 1;
  int packs_per_block = 1;
  /// Whether to find tensor-product hanging nodes and to put like cells together.
  bool is_tuned = false;
};

/// The parts of a loop. Only the second needs ghost entries, so their exchange overlaps the others.
struct Phases
{
  static constexpr int count = 3;
  static constexpr int with_ghosts = 1;

  int begin = 0, end = count;
};

/// Owns the arrays of PackTables, for float or double.
template <class Number>
class PackStorage
{
public:
  PackStorage() = default;

  /// Lanes that stay empty have no volume, read zeros and write nothing.
  PackStorage(const SpaceTables &space, const CellList &list, const Packing &packing);

  PackTables<Number> tables() const
  {
    return {packs.data(),
            entries.data(),
            hanging_masks.data(),
            geometry.data(),
            unit_weights.data(),
            unit_points.data(),
            {constraint_starts.data(), constraint_dofs.data(), constraint_weights.data()}};
  }

  int n_packs() const { return phase_starts.back(); }
  int first_pack(const int phase) const { return phase_starts[phase]; }

  /// The number in the CellList of a lane's cell, or −1.
  int item(const int pack, const int lane) const { return items.at(pack * n_lanes + lane); }

  /// For each lane of each pack, the unknowns that it reads, perhaps more than once.
  std::vector<std::vector<int>> unknowns_of_lanes() const;

  /// In bytes of device memory.
  std::size_t memory_consumption() const;

private:
  int n_lanes = 1, dofs_per_cell = 0;
  std::array<int, Phases::count + 1> phase_starts = {};
  std::vector<int> items;
  DeviceView<PackInfo *> packs;
  DeviceView<HangingBits<Number> *> hanging_masks;
  DeviceView<int *> entries, constraint_starts, constraint_dofs;
  DeviceView<Number *> geometry, unit_weights, unit_points, constraint_weights;
};
} // namespace Landau
