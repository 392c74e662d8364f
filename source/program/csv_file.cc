#include <landau/base/error.h>
#include <landau/program/csv_file.h>
#include <landau/program/text.h>

#include <csv.h>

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
} // namespace

void for_each_csv_row(const std::filesystem::path &path, const RowVisitor &visit)
{
  const std::string text = read_text_file(path);
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser *)> cleanup(&parser, csv_free);
  if (const std::size_t first = text.find_first_of(",;\t"); first != std::string::npos)
    csv_set_delim(&parser, text[first]);

  Row row;
  int line = 1;
  try {
    for (std::size_t begin = 0, size = 0; begin < text.size(); begin += size, ++line) {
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
