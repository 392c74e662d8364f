#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace Landau
{
using RowVisitor = std::function<void(const std::vector<std::string> &, char)>;

/// Calls visit(cells, separator) for each row that is not empty, without the empty cells at its
/// end.
///
/// The first row is a title and is skipped, if @p is_heading holds for a word between separators in
/// the next, and none is a number. The separator is the first comma, semicolon or tab after any
/// title. Any Error, also of @p visit, gets the file and the line in front of its message.
void for_each_csv_row(const std::filesystem::path &path,
                      const std::function<bool(const std::string &)> &is_heading,
                      const RowVisitor &visit);
} // namespace Landau
