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
/// The separator is the first comma, semicolon or tab in the file. Any Error, also of @p visit,
/// gets the file and the line in front of its message.
void for_each_csv_row(const std::filesystem::path &path, const RowVisitor &visit);
} // namespace Landau
