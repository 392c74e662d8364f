#include <landau/base/error.h>
#include <landau/simulation/settings.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

namespace Landau
{
namespace
{
void require_positive(const double value, const std::string &what)
{
  require(value > 0 && std::isfinite(value), "The ", what, " is ", value, "; it must be positive.");
}

void validate_profile(const Profile &profile, const int n_vertices, const std::string &what,
                      const bool is_signed)
{
  const int size = static_cast<int>(profile.values.size());
  require(size == 1 || size == n_vertices, "The ", what, " has ", size, " values for ", n_vertices,
          " vertices.");
  for (int vertex = 0; vertex < size; ++vertex)
    if (const double value = profile(vertex); !std::isfinite(value) || (!is_signed && value <= 0))
      fail("The ", what, " is ", value, size > 1 ? " at vertex " + std::to_string(vertex) : "",
           "; it must be ", is_signed ? "finite." : "positive.");
}

/// Such a name needs no quoting in CSV, JSON or XML, and no spreadsheet takes it for a formula.
void validate_name(const std::string &name)
{
  const auto is_letter = [](const unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  const auto is_allowed = [&](const unsigned char c) {
    return is_letter(c) || std::isdigit(c) != 0 || c == '+' || c == '-' || c == '_';
  };
  require(!name.empty() && is_letter(name[0]) && std::all_of(name.begin(), name.end(), is_allowed),
          "The name '", name,
          "' must start with a letter and hold only letters, digits, '+', '-' and '_'.");
}

void validate_component(const Component &c, const int n_vertices, const std::string &of)
{
  validate_name(c.name);
  validate_profile(c.density, n_vertices, "density" + of, false);
  validate_profile(c.parallel_temperature, n_vertices, "parallel temperature" + of, false);
  validate_profile(c.perpendicular_temperature, n_vertices, "perpendicular temperature" + of,
                   false);
  validate_profile(c.drift, n_vertices, "drift" + of, true);
  for (const Profile &drift : c.transverse_drift)
    validate_profile(drift, n_vertices, "transverse drift" + of, true);
  validate_profile(c.ring_speed, n_vertices, "ring speed" + of, c.ring_speed.is_zero());
  validate_profile(c.shell_speed, n_vertices, "shell speed" + of, c.shell_speed.is_zero());
  if (!c.shell_speed.is_zero())
    require(c.ring_speed.is_zero() &&
                c.parallel_temperature.values == c.perpendicular_temperature.values,
            "The shell", of, " must have one temperature and no ring speed.");
}

void validate_species(const SpeciesSettings &species, const int n_vertices)
{
  validate_name(species.name);
  const std::string of = " of species " + species.name;
  require_positive(species.mass, "mass" + of);
  require(species.charge != 0 && std::isfinite(species.charge), "The charge", of, " is ",
          species.charge, "; it must be finite and not zero.");
  std::set<std::string> labels;
  for_each_component(species, [&](const std::string &label, const Component &component) {
    validate_component(component, n_vertices, " of species " + label);
    require(labels.insert(label).second, "The component ", label, " is listed twice.");
  });
  require_positive(species.grid_radius.value_or(1), "grid radius" + of);
  require(species.grid_levels.value_or(0) >= 0, "The grid levels", of, " cannot be negative.");
}

void validate_selection(const std::vector<VertexRange> &ranges, const int n_vertices)
{
  int previous_end = 0;
  for (const VertexRange &range : ranges) {
    require(range.begin >= previous_end && range.end > range.begin,
            "The vertices chosen for output must ascend; vertex ", range.begin,
            " is out of order.");
    const int last = range.end == VertexRange{}.end ? range.begin : range.end - 1;
    require(last < n_vertices, "Vertex ", last, " is chosen for output, but the last vertex is ",
            n_vertices - 1, ".");
    previous_end = range.end;
  }
}
} // namespace

Bump Component::bump(const int vertex, const double mass) const
{
  const auto width = [&](const Profile &temperature) {
    return std::sqrt(temperature(vertex) * Constants::electron_volt / mass);
  };
  return {density(vertex),
          width(parallel_temperature),
          width(perpendicular_temperature),
          {{transverse_drift[0](vertex), transverse_drift[1](vertex), drift(vertex)}},
          ring_speed(vertex),
          shell_speed(vertex)};
}

// A speed is zero at all vertices or at none.
bool SpeciesSettings::is_maxwellian() const
{
  return further_components.empty() && formula.empty() && ring_speed(0) == 0 && shell_speed(0) == 0;
}

std::vector<Bump> SpeciesSettings::bumps(const int vertex) const
{
  std::vector<Bump> all = {bump(vertex, mass)};
  for (const Component &component : further_components)
    all.push_back(component.bump(vertex, mass));
  return all;
}

BiMaxwellian SpeciesSettings::initial_state(const int vertex) const
{
  if (is_maxwellian())
    return {density(vertex),
            parallel_temperature(vertex),
            perpendicular_temperature(vertex),
            drift(vertex),
            {transverse_drift[0](vertex), transverse_drift[1](vertex)}};
  Moments moments;
  for (const Bump &each : bumps(vertex))
    each.add_to(moments, mass);
  return moments.bi_maxwellian(mass);
}

std::vector<BiMaxwellian> Settings::initial_states(const VertexRange &vertices) const
{
  std::vector<BiMaxwellian> states;
  states.reserve(vertices.size() * species.size());
  for (int vertex = vertices.begin; vertex < vertices.end; ++vertex)
    for (const SpeciesSettings &s : species)
      states.push_back(s.initial_state(vertex));
  return states;
}

void Settings::validate() const
{
  require(n_vertices > 0, "A run needs at least one vertex.");
  require(!species.empty(), "A run needs at least one species.");
  std::set<std::string> names;
  for (const SpeciesSettings &s : species) {
    validate_species(s, n_vertices);
    require(names.insert(s.name).second, "Species ", s.name, " is listed twice.");
  }
  validate_profile(electric_field, n_vertices, "electric field", true);
  for (const Profile &field : transverse_field)
    validate_profile(field, n_vertices, "transverse electric field", true);
  require_positive(coulomb_logarithm.value_or(1), "Coulomb logarithm");

  require_positive(adaptation.tolerance, "tolerance of adaptation");
  require_positive(adaptation.max_cells, "largest number of cells");

  require_positive(time.end, "end time");
  require_positive(time.step.value_or(1), "time step");
  require(time.end / time.step.value_or(time.end) <= 1e9, "An end time of ", time.end,
          " s is more than 1e9 steps of ", time.step.value_or(0), " s away.");
  require_positive(time.tolerance, "tolerance");

  require(!output.directory.empty(), "The output directory has no name.");
  require(output.step_interval.value_or(0) >= 0 && output.observation_interval >= 0 &&
              output.checkpoint_interval >= 0,
          "An interval between outputs cannot be negative.");
  validate_selection(output.vertices, n_vertices);
  validate_selection(output.observed_vertices, n_vertices);
}
} // namespace Landau
