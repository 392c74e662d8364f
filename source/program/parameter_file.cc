#include <landau/base/error.h>
#include <landau/program/formula.h>
#include <landau/program/known_species.h>
#include <landau/program/parameter_file.h>
#include <landau/program/parameters.h>
#include <landau/program/profile_file.h>
#include <landau/program/text.h>
#include <landau/simulation/initial_state.h>
#include <landau/simulation/parse_number.h>

#include <deal.II/base/parameter_handler.h>
#include <deal.II/base/utilities.h>

#include <boost/algorithm/string/predicate.hpp>

#include <array>
#include <charconv>
#include <format>
#include <regex>

namespace Landau
{
namespace
{
using dealii::ParameterHandler;

class RulePattern : public dealii::Patterns::PatternBase
{
public:
  explicit RulePattern(const Parameter &parameter) : parameter(parameter) {}

  bool match(const std::string &text) const override
  {
    return text == parameter.default_value || parameter.rule.accepts(text);
  }

  std::string description(OutputStyle /*style*/) const override
  {
    return parameter.rule.description;
  }

  std::unique_ptr<PatternBase> clone() const override
  {
    return std::make_unique<RulePattern>(parameter);
  }

private:
  const Parameter &parameter;
};

/// The subsections that @p section stands for, where @p named are those with a name of their own.
std::vector<std::string> subsections_of(const ParameterSection &section,
                                        std::vector<std::string> named)
{
  if (section.placeholder.empty())
    return {section.name};
  std::erase_if(named, [&](const std::string &name) { return !name.starts_with(section.name); });
  return named;
}

void declare(ParameterHandler &handler, const std::vector<std::string> &named)
{
  for (const ParameterSection &section : parameter_sections())
    for (const std::string &subsection : subsections_of(section, named)) {
      if (!subsection.empty())
        handler.enter_subsection(subsection);
      for (const Parameter &p : section.parameters)
        handler.declare_entry(p.name, p.default_value, RulePattern(p),
                              p.description + " Values: " + p.rule.description +
                                  (p.unit.empty() ? "." : ", in " + p.unit + "."));
      if (!subsection.empty())
        handler.leave_subsection();
    }
}

std::string explain_unknown_key(const std::string &key)
{
  std::vector<std::string> keys, places;
  for (const ParameterSection &section : parameter_sections())
    for (const Parameter &parameter : section.parameters) {
      keys.push_back(parameter.name);
      places.push_back(section.name.empty() ? "at the top level" : "in subsection " + section.name);
    }
  const std::string nearest = nearest_word(key, keys);
  return "there is no key '" + key + "' here. " +
         (nearest.empty() ? "See landau --defaults."
                          : "Did you mean '" + nearest + "' " +
                                places[std::ranges::find(keys, nearest) - keys.begin()] + "?");
}

std::string explain_unknown_subsection(const std::string &name,
                                       const std::vector<std::string> &named)
{
  std::string message = "there is no subsection '" + name + "'. With the names that the keys " +
                        "Species, Components, Sources and Backgrounds list, the top level has";
  for (const ParameterSection &section : parameter_sections())
    for (const std::string &subsection : subsections_of(section, named))
      if (!subsection.empty())
        message += " '" + subsection + "',";
  return message + " each closed by 'end'.";
}

/// Spells the keys and the kinds of subsections as they are declared, whatever their letter case.
std::string respell(const std::string &text)
{
  static const std::regex head(R"(^\s*(set|subsection)\s+([^=#]*[^=#\s]))", std::regex::icase);
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    require(line.size() <= 10'000, "A line of the parameter file has more than 10,000 characters.");
    std::smatch parts;
    if (boost::iequals(squeeze_spaces(line), "end"))
      line = "end";
    if (!std::regex_search(line, parts, head))
      continue;
    const bool is_key = parts.length(1) == 3;
    std::string name = squeeze_spaces(parts[2]);
    for (const ParameterSection &section : parameter_sections()) {
      if (!is_key && boost::istarts_with(name + ' ', section.name + ' '))
        name.replace(0, section.name.size(), section.name);
      for (const Parameter &parameter : section.parameters)
        if (is_key && boost::iequals(name, parameter.name))
          name = parameter.name;
    }
    line = (is_key ? "set " : "subsection ") + name + parts.suffix().str();
  }
  return result;
}

/// Rewords deal.II's message for a user, where it is one of the common ones.
std::string explain(const dealii::ExceptionBase &error, const std::vector<std::string> &named)
{
  std::ostringstream info;
  error.print_info(info);
  std::string message = squeeze_spaces(info.str());
  std::smatch parts;
  if (!std::regex_match(message, parts, std::regex("Line <(\\d+)> of file <(.*?)>?: (.*)")))
    return message;
  const std::string place = parts.str(2) + ", line " + parts.str(1) + ": ", cause = parts[3];

  if (std::regex_search(cause, parts, std::regex("No entry with name <(.*)> was declared")))
    return place + explain_unknown_key(parts[1]);
  // As deal.II 9.4 and 9.7 say it.
  if (std::regex_search(cause, parts, std::regex("no such subsection to be entered: (.*)")) ||
      std::regex_search(cause, parts, std::regex("trying to enter a subsection '(.*)', but")))
    return place + explain_unknown_subsection(parts[1], named);
  if (std::regex_match(cause, parts,
                       std::regex("The entry value ?(.*) for the entry named (.*) does not match "
                                  "the given pattern: (.*)")))
    return place + parts.str(2) + " is '" + parts.str(1) + "'; it must be " + parts.str(3) + ".";
  return place + cause;
}

/// Typed access to the keys of one subsection, whose values have passed their rules.
struct Section
{
  std::string text(const std::string &key) const { return handler.get(path, key); }
  std::optional<double> number(const std::string &key) const { return parse_number(text(key)); }
  bool is(const std::string &key, const char *word) const
  {
    return boost::iequals(text(key), word);
  }

  /// The place of the value among @p words.
  int choice(const std::string &key, const std::vector<std::string> &words) const
  {
    return static_cast<int>(
        std::ranges::find_if(words, [&](auto &word) { return is(key, word.c_str()); }) -
        words.begin());
  }

  std::optional<int> integer(const std::string &key) const
  {
    const std::optional<double> value = number(key);
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
  }

  std::vector<std::string> names(const std::string &key) const
  {
    return dealii::Utilities::split_string_list(text(key));
  }

  std::vector<double> series(const std::string &key, const std::size_t n_parts) const
  {
    return parse_series(text(key), n_parts).value_or(std::vector<double>());
  }

  std::vector<VertexRange> vertices(const std::string &key) const
  {
    return parse_vertices(text(key)).value_or(std::vector<VertexRange>());
  }

  const ParameterHandler &handler;
  std::vector<std::string> path;
};

/// What is missing stays 0.
Component read_component(const Section &keys, const std::string &name,
                         const char *amount = "Density")
{
  const auto value = [&](const char *key) { return keys.number(key).value_or(0); };
  return {.name = name,
          .density = value(amount),
          .parallel_temperature =
              keys.number("Parallel temperature").value_or(value("Temperature")),
          .perpendicular_temperature =
              keys.number("Perpendicular temperature").value_or(value("Temperature")),
          .drift = value("Drift"),
          .transverse_drift = {value("Drift x"), value("Drift y")},
          .ring_speed = value("Ring speed"),
          .shell_speed = value("Shell speed")};
}

SpeciesSettings read_species(const ParameterHandler &handler, const std::string &name,
                             const int dimension)
{
  const Section keys{handler, {"Species " + name}};
  const KnownSpecies known = find_known_species(name).value_or(KnownSpecies{});
  SpeciesSettings species = {read_component(keys, name), keys.number("Mass").value_or(known.mass),
                             keys.number("Charge").value_or(known.charge),
                             keys.number("Grid radius"), keys.integer("Grid levels")};
  for (const std::string &part : keys.names("Components"))
    species.further_components.push_back(
        read_component({handler, {std::format("Component {} {}", name, part)}}, part));
  for (const std::string &part : keys.names("Sources")) {
    const Section source{handler, {std::format("Source {} {}", name, part)}};
    species.sources.push_back({read_component(source, part, "Rate"),
                               source.number("Start").value_or(0), source.number("Stop")});
  }
  species.loss_rate = keys.number("Loss rate").value_or(0);
  species.outflow_speed = keys.number("Outflow speed");
  if (const std::string text = keys.text("Formula"); !text.empty() && species.mass != 0) {
    for (const Profile &profile :
         {species.parallel_temperature, species.perpendicular_temperature, species.drift,
          species.transverse_drift[0], species.transverse_drift[1]})
      require(profile.is_zero(), "Species ", name,
              " has a Formula, which leaves no room for a temperature or a drift.");
    set_formula(species, dimension, text, parse_formula(text, dimension));
  }
  return species;
}

BackgroundSettings read_background(const ParameterHandler &handler, const std::string &name)
{
  const Section keys{handler, {"Background " + name}};
  const KnownSpecies known = find_known_species(name).value_or(KnownSpecies{});
  return {name, keys.number("Mass").value_or(known.mass),
          keys.number("Charge").value_or(known.charge), keys.number("Density").value_or(0),
          keys.number("Temperature").value_or(0)};
}

void require_complete(const Settings &settings, const std::string &file)
{
  const auto require_known = [&](const char *kind, const auto &particle) {
    require(particle.mass != 0 && particle.charge != 0, file, ": ", kind, " ", particle.name,
            " needs Mass and Charge, since its name is not e, H, D, T, He, or a known element with "
            "its charge state such as C6.");
  };
  const auto require_given = [&](const Profile &profile, const char *keys,
                                 const std::string &subsection) {
    require(profile(0) != 0, file, ": set ", keys, " in subsection ", subsection,
            ", or give it a column in Profiles.");
  };
  const auto require_component = [&](const Component &c, const char *amount,
                                     const std::string &subsection) {
    require_given(c.density, amount, subsection);
    require_given(c.parallel_temperature, "Temperature or Parallel temperature", subsection);
    require_given(c.perpendicular_temperature, "Temperature or Perpendicular temperature",
                  subsection);
  };
  for (const SpeciesSettings &species : settings.species) {
    require_known("species", species);
    for_each_component(species, [&](const std::string &label, const Component &c) {
      require_component(c, "Density", (label == species.name ? "Species " : "Component ") + label);
    });
    for (const SourceSettings &source : species.sources)
      require_component(source, "Rate", std::format("Source {} {}", species.name, source.name));
  }
  for (const BackgroundSettings &background : settings.backgrounds) {
    require_known("background", background);
    require_given(background.density, "Density", "Background " + background.name);
  }
}

/// Sets a key to the shortest text that reads back as @p value.
void set_number(ParameterHandler &handler, const std::string &subsection, const std::string &key,
                const double value)
{
  std::array<char, 32> text{};
  handler.enter_subsection(subsection);
  handler.set(key, std::string(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr));
  handler.leave_subsection();
}

void print(const ParameterHandler &handler, std::ostream &out)
{
  handler.print_parameters(out, ParameterHandler::PRM | ParameterHandler::KeepDeclarationOrder);
}
} // namespace

ParameterFile::ParameterFile(std::filesystem::path file_path)
    : path(std::move(file_path)), handler(std::make_unique<ParameterHandler>())
{
  const std::string text = respell(read_text_file(path));
  std::vector<std::string> named;
  const auto parse = [&](ParameterHandler &target, const bool skip_undefined) {
    declare(target, named);
    std::istringstream input(text);
    try {
      target.parse_input(input, path.string(), "", skip_undefined);
    } catch (const dealii::ExceptionBase &error) {
      fail(explain(error, named));
    }
  };

  // The lists of names decide which subsections there are.
  ParameterHandler first_pass, second_pass;
  parse(first_pass, true);
  species = dealii::Utilities::split_string_list(first_pass.get("Species"));
  for (const std::string &name : species)
    named.push_back("Species " + name);
  for (const std::string &name : Section{first_pass, {}}.names("Backgrounds"))
    named.push_back("Background " + name);
  parse(second_pass, true);
  for (const std::string &name : species)
    for (const std::string kind : {"Component", "Source"})
      for (const std::string &part : Section{second_pass, {"Species " + name}}.names(kind + "s"))
        named.push_back(std::format("{} {} {}", kind, name, part));
  parse(*handler, false);
  require(!species.empty(), path.string(), ": set Species, for example to 'e, D'.");
}

ParameterFile::~ParameterFile() = default;

int ParameterFile::degree() const
{
  return Section{*handler, {}}.integer("Degree").value_or(0);
}

int ParameterFile::dimension() const
{
  return Section{*handler, {}}.integer("Dimension").value_or(0);
}

std::filesystem::path ParameterFile::profile_path() const
{
  const std::string name = handler->get("Profiles");
  return name.empty() ? std::filesystem::path() : path.parent_path() / name;
}

Settings ParameterFile::settings() const
{
  const Section top{*handler, {}}, time{*handler, {"Time"}}, output{*handler, {"Output"}},
      adaptation{*handler, {"Adaptation"}};
  const std::optional<int> n_vertices = top.integer("Number of vertices");
  Settings settings = {
      .n_vertices = n_vertices.value_or(1),
      .electric_field = top.number("Electric field").value_or(0),
      .transverse_field = {top.number("Electric field x").value_or(0),
                           top.number("Electric field y").value_or(0)},
      .current_density = top.number("Current density").value_or(0),
      .magnetic_field = top.number("Magnetic field").value_or(0),
      .avalanche_energy = top.number("Avalanche energy"),
      .collisions = static_cast<Collisions>(top.choice("Collisions", collision_names)),
      .is_relativistic = top.is("Relativistic", "true"),
      .coulomb_logarithm = top.number("Coulomb logarithm"),
      .corrections = top.is("Corrections", "true"),
      .sum_tolerance = top.number("Sum tolerance"),
      .share_grids = top.is("Share grids", "true"),
      .check_grids = top.is("Check grids", "true"),
      .adaptation = {adaptation.number("Tolerance").value_or(0),
                     adaptation.integer("Maximum cells").value_or(0)},
      .time = {.end = time.number("End").value_or(0),
               .step = time.number("Step"),
               .tolerance = time.number("Tolerance").value_or(0),
               .solver = static_cast<Solver>(time.choice("Solver", solver_names)),
               .block_method =
                   static_cast<KrylovMethod>(1 + time.choice("Block method", block_method_names)),
               .scheme = static_cast<Scheme>(time.choice("Scheme", scheme_names)),
               .accuracy = time.number("Accuracy").value_or(0),
               .is_steady = time.is("Steady state", "true")},
      .output = {.directory = top.text("Output directory"),
                 .step_interval = output.integer("Step interval"),
                 .vertices = output.vertices("Vertices"),
                 .observation_interval = output.integer("VTU interval").value_or(0),
                 .observed_vertices = output.vertices("VTU vertices"),
                 .checkpoint = output.is("Checkpoint", "true"),
                 .checkpoint_interval = output.integer("Checkpoint interval"),
                 .times = output.series("Times", 1),
                 .exchange = output.is("Exchange", "true")}};
  const std::vector<double> waveform = top.series("Field waveform", 2);
  for (std::size_t i = 0; i < waveform.size(); i += 2)
    settings.field_waveform.push_back({waveform[i], waveform[i + 1]});
  for (const std::string &name : top.names("Backgrounds"))
    settings.backgrounds.push_back(read_background(*handler, name));
  for (const std::string &name : species)
    settings.species.push_back(read_species(*handler, name, dimension()));

  if (!profile_path().empty())
    read_profiles(profile_path(), top.names("Ignored columns"), settings);
  require(settings.n_vertices == n_vertices.value_or(settings.n_vertices), path.string(),
          ": Number of vertices is ", n_vertices.value_or(0), ", but ", profile_path().string(),
          " has ", settings.n_vertices, " rows.");
  require_complete(settings, path.string());
  return settings;
}

std::string ParameterFile::record(const Settings &used)
{
  if (!profile_path().empty())
    handler->set("Profiles", std::filesystem::absolute(profile_path()).string());
  handler->set("Output directory", used.output.directory);
  for (const SpeciesSettings &s : used.species) {
    set_number(*handler, "Species " + s.name, "Mass", s.mass);
    set_number(*handler, "Species " + s.name, "Charge", s.charge);
  }
  set_number(*handler, "Time", "End", used.time.end);
  if (used.time.step)
    set_number(*handler, "Time", "Step", *used.time.step);
  std::ostringstream text;
  print(*handler, text);
  return text.str();
}

void ParameterFile::print_defaults(std::ostream &out)
{
  ParameterHandler defaults;
  declare(defaults, {"Species e", "Species D"});
  defaults.set("Species", "e, D");
  print(defaults, out);
}
} // namespace Landau
