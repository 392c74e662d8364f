#pragma once

#include <landau/base/pack_team.h>
#include <landau/matrix_free/sparse_matrix.h>

#include <span>

namespace Landau
{
/// Where a BatchMatrix keeps its entries, as host arrays.
///
/// Values are stored in *slots* of one Pack, each with one column index. In a full pack of systems
/// the lanes of a slot are the systems, and a *strip* of slots is one of their rows. A system that
/// would leave too many lanes idle is *lone*: its lanes are neighbouring rows, and a strip has a
/// slot for each column that one of them uses.
struct BatchLayout
{
  /// The slots of neighbouring strips alternate on a GPU, so that a warp reads them together.
  static constexpr int slice_height = on_gpu ? 32 : 1;

  struct Strip
  {
    /// Zeros fill it up to whole steps of sum_in_lanes().
    int first_slot, length;
  };

  /// A pattern in one of the two layouts, with its first items in the arrays below.
  struct Shape
  {
    int pattern, n_rows, n_entries, n_slots;
    std::size_t first_strip, first_slot, first_place, first_dense;
  };

  struct SystemPack
  {
    Shape shape;
    std::size_t first_value;
    /// −1 for an idle lane.
    int systems[lane_width];
  };

  /// Where it starts in the caller's vectors and values.
  struct System
  {
    std::size_t first_row, first_entry;
  };

  BatchLayout() = default;
  BatchLayout(std::vector<CsrPattern> all_patterns, const std::vector<int> &pattern_of_system);

  std::vector<CsrPattern> patterns;
  std::vector<System> systems;
  /// The lone ones come last.
  std::vector<SystemPack> packs;
  int n_lone = 0, max_rows = 0;

  std::vector<Strip> strips;
  /// For each shape, its strips by falling length.
  std::vector<int> strip_order;
  /// For each slot.
  std::vector<int> columns;
  /// For each entry of a shape's pattern, where its first system has it among the pack's values.
  std::vector<int> places;
  std::size_t n_rows = 0, n_entries = 0, n_values = 0, n_dense = 0;

private:
  Shape add_shape(int pattern, int rows_per_strip);
  SystemPack add_pack(const Shape &shape, std::span<const int> members);
};
} // namespace Landau
