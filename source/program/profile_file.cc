#include <landau/base/error.h>
#include <landau/program/csv_file.h>
#include <landau/program/profile_file.h>
#include <landau/program/text.h>
#include <landau/simulation/parse_number.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <regex>

namespace Landau
{
namespace
{
struct Column
{
  std::string name;
  std::vector<Profile *> targets;
  bool is_signed = false;
  bool is_present = false;
  std::vector<double> values;
};

/// The columns that a file may have. Later ones override earlier ones.
std::vector<Column> list_columns(Settings &settings)
{
  std::vector<Column> columns = {{"electric field", {&settings.electric_field}, true}};
  const auto add_shape = [&](const std::string &label, Component &c) {
    columns.insert(
        columns.end(),
        {{label + " temperature", {&c.parallel_temperature, &c.perpendicular_temperature}},
         {label + " parallel temperature", {&c.parallel_temperature}},
         {label + " perpendicular temperature", {&c.perpendicular_temperature}},
         {label + " drift", {&c.drift}, true},
         {label + " drift x", {&c.transverse_drift[0]}, true},
         {label + " drift y", {&c.transverse_drift[1]}, true},
         {label + " ring speed", {&c.ring_speed}},
         {label + " shell speed", {&c.shell_speed}}});
  };
  for (SpeciesSettings &s : settings.species) {
    for_each_component(s, [&](const std::string &label, Component &c) {
      columns.push_back({label + " density", {&c.density}});
      if (s.formula.empty())
        add_shape(label, c);
    });
    for (SourceSettings &source : s.sources) {
      columns.push_back({s.name + " " + source.name + " rate", {&source.density}});
      add_shape(s.name + " " + source.name, source);
    }
    columns.push_back({s.name + " loss rate", {&s.loss_rate}});
  }
  for (BackgroundSettings &b : settings.backgrounds)
    columns.insert(columns.end(), {{"background " + b.name + " density", {&b.density}},
                                   {"background " + b.name + " temperature", {&b.temperature}}});
  columns.insert(columns.end(), {{"electric field x", {&settings.transverse_field[0]}, true},
                                 {"electric field y", {&settings.transverse_field[1]}, true},
                                 {"current density", {&settings.current_density}, true},
                                 {"magnetic field", {&settings.magnetic_field}, true}});
  return columns;
}

std::vector<std::string> names_of(const std::vector<Column> &columns)
{
  std::vector<std::string> names;
  for (const Column &column : columns)
    names.push_back(column.name);
  return names;
}

Column &claim_column(std::vector<Column> &columns, const std::string &heading)
{
  require(!heading.empty(), "a column has no name.");
  std::vector<Column *> matches;
  for (Column &column : columns)
    if (boost::iequals(column.name, heading))
      matches.push_back(&column);
  if (matches.empty()) {
    const std::vector<std::string> names = names_of(columns);
    const std::string nearest = nearest_word(heading, names);
    fail("there is no column '", heading, "'. ",
         nearest.empty() ? "The first row must name columns, such as '" + names[1] + "'."
                         : "Did you mean '" + nearest + "'?",
         " To skip a column, list it in the key Ignored columns.");
  }
  require(matches.size() == 1, "the column '", heading,
          "' fits several species, whose names differ only in letter case.");
  require(!matches[0]->is_present, "the column '", heading, "' appears twice.");
  matches[0]->is_present = true;
  return *matches[0];
}

/// Where cells are separated by semicolons, 4.000 or 4,000 often stands for 4000.
bool may_group_thousands(const std::string &cell)
{
  static const std::regex grouped("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
  return cell.size() <= 8 && std::regex_match(cell, grouped);
}

void add_value(Column &column, const std::string &cell, const char separator)
{
  require(!cell.empty(), "'", column.name, "' has no value.");
  const std::optional<double> value =
      parse_number(separator == ',' ? cell : boost::replace_all_copy(cell, ",", "."));
  require(value.has_value(), "'", column.name, "' is '", cell,
          "', which is not a finite number such as 2.5e19, with no unit.");
  require((separator != ';' && cell.find(',') == std::string::npos) || !may_group_thousands(cell),
          "'", column.name, "' is '", cell,
          "', whose mark may separate thousands. Write it with an exponent, or with more or fewer "
          "decimals.");
  require(column.is_signed || value > 0, "'", column.name, "' is ", cell, "; it must be positive.");
  column.values.push_back(value.value_or(0));
}
} // namespace

void read_profiles(const std::filesystem::path &path,
                   const std::vector<std::string> &ignored_columns, Settings &settings)
{
  std::vector<Column> columns = list_columns(settings);
  // Null for a column that is ignored.
  std::vector<Column *> header;
  int n_rows = 0;
  const auto read_header = [&](const std::vector<std::string> &cells) {
    for (const std::string &cell : cells) {
      const std::string heading = squeeze_spaces(cell);
      const bool is_ignored = std::ranges::any_of(
          ignored_columns, [&](const std::string &name) { return boost::iequals(name, heading); });
      header.push_back(is_ignored ? nullptr : &claim_column(columns, heading));
    }
  };
  const auto is_heading = [&](const std::string &word) {
    return !nearest_word(squeeze_spaces(word), names_of(columns)).empty();
  };
  for_each_csv_row(
      path, is_heading, [&](const std::vector<std::string> &cells, const char separator) {
        if (header.empty())
          return read_header(cells);
        require(cells.size() <= header.size(), "this row has ", cells.size(), " values for ",
                header.size(),
                " columns. Write numbers with a decimal point and no other separator.");
        for (std::size_t i = 0; i < header.size(); ++i)
          if (header[i] != nullptr)
            add_value(*header[i], i < cells.size() ? cells[i] : "", separator);
        ++n_rows;
      });
  require(n_rows > 0, path.string(), " needs a header, and then a row for each vertex.");

  settings.n_vertices = n_rows;
  for (const Column &column : columns)
    if (column.is_present)
      for (Profile *target : column.targets)
        *target = column.values;
}
} // namespace Landau
