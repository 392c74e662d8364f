#include <landau/base/error.h>
#include <landau/matrix_free/sparse_matrix.h>

#include <limits>

namespace Landau
{
CsrPattern CsrPattern::from_groups(const int n_rows, const std::vector<std::vector<int>> &groups)
{
  std::vector<std::vector<int>> groups_of_row(n_rows);
  for (int group = 0; group < std::ssize(groups); ++group)
    for (const int row : groups[group])
      if (groups_of_row[row].empty() || groups_of_row[row].back() != group)
        groups_of_row[row].push_back(group);

  CsrPattern pattern;
  std::vector<int> last_row_of_column(n_rows, -1);
  for (int row = 0; row < n_rows; ++row) {
    const auto add = [&](const int column) {
      if (std::exchange(last_row_of_column[column], row) != row)
        pattern.columns.push_back(column);
    };
    add(row);
    for (const int group : groups_of_row[row])
      std::ranges::for_each(groups[group], add);
    std::sort(pattern.columns.begin() + pattern.row_starts.back(), pattern.columns.end());
    pattern.end_row();
  }
  return pattern;
}

void CsrPattern::end_row()
{
  require(columns.size() <= std::numeric_limits<int>::max(),
          "The matrix would have more than 2³¹ entries on one rank.");
  row_starts.push_back(static_cast<int>(columns.size()));
}

void CsrPattern::append(const CsrPattern &block)
{
  const int first = n_rows();
  for (int row = 0; row < block.n_rows(); ++row) {
    for (int k = block.row_starts[row]; k < block.row_starts[row + 1]; ++k)
      columns.push_back(first + block.columns[k]);
    end_row();
  }
}

void CsrPattern::validate() const
{
  require(!row_starts.empty() && row_starts.front() == 0 && std::ranges::is_sorted(row_starts) &&
              row_starts.back() == std::ssize(columns),
          "The row starts of a pattern must rise from 0 to the number of its entries.");
  for (const int column : columns)
    require(column >= 0 && column < n_rows(), "A pattern with ", n_rows(), " rows has the column ",
            column, ".");
}

void require_partition(const std::vector<std::vector<int>> &blocks, const int n_rows)
{
  std::vector<int> counts(n_rows);
  for (const std::vector<int> &block : blocks)
    for (const int row : block) {
      require(row >= 0 && row < n_rows, "A block has row ", row, " of ", n_rows, ".");
      ++counts[row];
    }
  for (int row = 0; row < n_rows; ++row)
    require(counts[row] == 1, "Row ", row, " is in ", counts[row], " blocks; it must be in one.");
}

SparsityPattern::SparsityPattern(const CsrPattern &pattern)
    : row_starts(to_device("Landau::SparsityPattern::row_starts", pattern.row_starts)),
      columns(to_device("Landau::SparsityPattern::columns", pattern.columns))
{
  pattern.validate();
  for (int row = 0; row < pattern.n_rows(); ++row)
    for (int k = pattern.row_starts[row] + 1; k < pattern.row_starts[row + 1]; ++k)
      require(pattern.columns[k - 1] < pattern.columns[k], "The columns of row ", row,
              " do not rise.");
}
} // namespace Landau
