#include <landau/base/error.h>
#include <landau/program/csv_file.h>
#include <landau/program/text.h>
#include <landau/simulation/parse_number.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <csv.h>

#include <algorithm>
#include <memory>

namespace Landau
{
namespace
{
struct Row
{
  std::vector<std::string> cells;
  bool is_complete = false;
};

void add_cell(void *text, const std::size_t size, void *row)
{
  static_cast<Row *>(row)->cells.emplace_back(static_cast<const char *>(text), size);
}

void end_row(int /*terminator*/, void *row)
{
  static_cast<Row *>(row)->is_complete = true;
}

/// Where the line after the title starts, or 0. A title is free text, and may not be valid CSV.
std::size_t skip_title(const std::string &text,
                       const std::function<bool(const std::string &)> &is_heading)
{
  const auto after_row = [&](const std::size_t start) {
    return std::min(text.find('\n', text.find_first_not_of(",;\t \n", start)), text.size() - 1) + 1;
  };
  const std::size_t begin = after_row(0);
  std::vector<std::string> words;
  boost::split(words, text.substr(begin, after_row(begin) - begin), boost::is_any_of(",;\t\"\n"));
  const auto is_number = [](const std::string &word) {
    return parse_number(squeeze_spaces(word)).has_value();
  };
  return std::ranges::any_of(words, is_heading) && std::ranges::none_of(words, is_number) ? begin
                                                                                          : 0;
}
} // namespace

void for_each_csv_row(const std::filesystem::path &path,
                      const std::function<bool(const std::string &)> &is_heading,
                      const RowVisitor &visit)
{
  const std::string text = read_text_file(path);
  const std::size_t start = skip_title(text, is_heading);
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser *)> cleanup(&parser, csv_free);
  if (const std::size_t first = text.find_first_of(",;\t", start); first != std::string::npos)
    csv_set_delim(&parser, text[first]);

  Row row;
  int line = 1 + static_cast<int>(std::count(text.begin(), text.begin() + start, '\n'));
  try {
    for (std::size_t begin = start, size = 0; begin < text.size(); begin += size, ++line) {
      size = text.find('\n', begin) + 1 - begin;
      require(csv_parse(&parser, &text[begin], size, add_cell, end_row, &row) == size,
              "a quotation mark is out of place.");
      if (!row.is_complete)
        continue;
      while (!row.cells.empty() && row.cells.back().empty())
        row.cells.pop_back();
      if (!row.cells.empty())
        visit(row.cells, static_cast<char>(csv_get_delim(&parser)));
      row.cells.clear();
      row.is_complete = false;
    }
    --line;
    csv_fini(&parser, add_cell, end_row, &row);
    require(row.cells.empty(), "a quotation mark is never closed.");
  } catch (const Error &error) {
    fail(path.string(), ", line ", line, ": ", error.what());
  }
}
} // namespace Landau
