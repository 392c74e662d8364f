#include <landau/base/error.h>
#include <landau/solvers/batch_layout.h>

#include <numeric>

namespace Landau
{
namespace
{
/// The pattern whose row i has the sorted columns of the i-th @p count rows of @p pattern.
CsrPattern merge_rows(const CsrPattern &pattern, const int count)
{
  CsrPattern merged;
  for (int first = 0; first < pattern.n_rows(); first += count) {
    std::vector<int> columns(pattern.columns.begin() + pattern.row_starts[first],
                             pattern.columns.begin() +
                                 pattern.row_starts[std::min(first + count, pattern.n_rows())]);
    std::ranges::sort(columns);
    std::ranges::unique_copy(columns, std::back_inserter(merged.columns));
    merged.end_row();
  }
  return merged;
}

/// How many of @p n_systems with this pattern are faster alone than in a pack with idle lanes. A
/// lone system's vectors are short and stay in the first cache, so its slots cost about half.
std::size_t count_lone(const CsrPattern &pattern, const std::size_t n_systems)
{
  const std::size_t rest = n_systems % lane_width;
  return rest > 0 &&
                 rest * merge_rows(pattern, lane_width).columns.size() <= 2 * pattern.columns.size()
             ? rest
             : 0;
}
} // namespace

BatchLayout::BatchLayout(std::vector<CsrPattern> all_patterns,
                         const std::vector<int> &pattern_of_system)
    : patterns(std::move(all_patterns))
{
  std::vector<std::vector<int>> groups(patterns.size());
  for (const int p : pattern_of_system) {
    require(p >= 0 && p < std::ssize(patterns), "System ", systems.size(), " names pattern ", p,
            " of ", patterns.size(), ".");
    groups[p].push_back(static_cast<int>(systems.size()));
    systems.push_back({n_rows, n_entries});
    n_rows += patterns[p].n_rows();
    n_entries += patterns[p].columns.size();
  }

  std::vector<SystemPack> lone;
  for (int p = 0; p < std::ssize(patterns); ++p) {
    patterns[p].validate();
    require(merge_rows(patterns[p], 1).columns.size() == patterns[p].columns.size(), "Pattern ", p,
            " has a column twice in one row.");
    const std::span<const int> members = groups[p];
    const std::size_t n_packed = members.size() - count_lone(patterns[p], members.size());
    if (n_packed > 0) {
      const Shape shape = add_shape(p, 1);
      for (std::size_t k = 0; k < n_packed; k += lane_width)
        packs.push_back(
            add_pack(shape, members.subspan(k, std::min<std::size_t>(lane_width, n_packed - k))));
    }
    if (n_packed < members.size()) {
      const Shape shape = add_shape(p, lane_width);
      for (std::size_t k = n_packed; k < members.size(); ++k)
        lone.push_back(add_pack(shape, members.subspan(k, 1)));
    }
    n_dense += static_cast<std::size_t>(patterns[p].n_rows()) * patterns[p].n_rows();
    max_rows = std::max(max_rows, patterns[p].n_rows());
  }
  n_lone = static_cast<int>(lone.size());
  packs.insert(packs.end(), lone.begin(), lone.end());
}

BatchLayout::Shape BatchLayout::add_shape(const int pattern, const int rows_per_strip)
{
  const CsrPattern &source = patterns[pattern], merged = merge_rows(source, rows_per_strip);
  Shape shape = {pattern,
                 source.n_rows(),
                 static_cast<int>(source.columns.size()),
                 0,
                 strips.size(),
                 columns.size(),
                 places.size(),
                 n_dense};
  const auto columns_of = [&](const int strip) {
    return std::span(merged.columns)
        .subspan(merged.row_starts[strip], merged.row_starts[strip + 1] - merged.row_starts[strip]);
  };
  std::vector<int> order(merged.n_rows());
  std::iota(order.begin(), order.end(), 0);
  if (slice_height > 1)
    std::ranges::stable_sort(order, std::greater(),
                             [&](const int i) { return columns_of(i).size(); });
  strip_order.insert(strip_order.end(), order.begin(), order.end());

  strips.resize(strips.size() + order.size());
  for (int k = 0, slice = 0; k < merged.n_rows(); ++k) {
    const std::span<const int> own = columns_of(order[k]);
    const int n = static_cast<int>(own.size()), length = round_up(n, 4);
    if (k % slice_height == 0) {
      slice = std::exchange(shape.n_slots, shape.n_slots + slice_height * length);
      columns.resize(shape.first_slot + shape.n_slots);
    }
    const Strip strip = strips[shape.first_strip + order[k]] = {slice + k % slice_height, length};
    for (int j = 0; j < length; ++j)
      columns[shape.first_slot + strip.first_slot + j * slice_height] = own[std::min(j, n - 1)];
  }

  for (int row = 0; row < source.n_rows(); ++row)
    for (int k = source.row_starts[row]; k < source.row_starts[row + 1]; ++k) {
      const std::span<const int> own = columns_of(row / rows_per_strip);
      const int j =
          static_cast<int>(std::ranges::lower_bound(own, source.columns[k]) - own.begin());
      const int slot =
          strips[shape.first_strip + row / rows_per_strip].first_slot + j * slice_height;
      places.push_back(slot * lane_width + row % rows_per_strip);
    }
  return shape;
}

BatchLayout::SystemPack BatchLayout::add_pack(const Shape &shape,
                                              const std::span<const int> members)
{
  SystemPack pack = {shape, n_values, {}};
  std::ranges::fill(pack.systems, -1);
  std::ranges::copy(members, pack.systems);
  n_values += static_cast<std::size_t>(shape.n_slots) * lane_width;
  return pack;
}
} // namespace Landau
