// The refusal of Settings that make no sense.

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

void validate_particle(const double mass, const double charge, const std::string &of)
{
  require_positive(mass, "mass" + of);
  require(charge != 0 && std::isfinite(charge), "The charge", of, " is ", charge,
          "; it must be finite and not zero.");
}

void validate_species(const SpeciesSettings &species, const int n_vertices)
{
  validate_name(species.name);
  const std::string of = " of species " + species.name;
  validate_particle(species.mass, species.charge, of);
  std::set<std::string> labels;
  for_each_component(species, [&](const std::string &label, const Component &component) {
    validate_component(component, n_vertices, " of species " + label);
    require(labels.insert(label).second, "The component ", label, " is listed twice.");
  });
  for (const SourceSettings &source : species.sources) {
    const std::string label = species.name + " " + source.name;
    validate_component(source, n_vertices, " of source " + label);
    require(labels.insert(label).second, "The name ", label, " is listed twice.");
    require(source.start >= 0 && source.stop.value_or(HUGE_VAL) > source.start, "Source ", label,
            " must start at 0 or later, and stop after that.");
  }
  validate_profile(species.loss_rate, n_vertices, "loss rate" + of, species.loss_rate.is_zero());
  require_positive(species.outflow_speed.value_or(1), "outflow speed" + of);
  require(species.grid_radius.value_or(HUGE_VAL) * (1 + 1e-12) >=
              outflow_margin * species.outflow_speed.value_or(0),
          "The grid radius", of, " must be at least ", outflow_margin,
          " times its outflow speed. Raise it, or leave it out.");
  require_positive(species.grid_radius.value_or(1), "grid radius" + of);
  require(species.grid_levels.value_or(0) >= 0, "The grid levels", of, " cannot be negative.");
}

void validate_terms(const Settings &settings)
{
  const int n_vertices = settings.n_vertices;
  std::set<std::string> names;
  for (const BackgroundSettings &background : settings.backgrounds) {
    const std::string of = " of background " + background.name;
    validate_name(background.name);
    require(names.insert(background.name).second, "Background ", background.name,
            " is listed twice.");
    validate_particle(background.mass, background.charge, of);
    validate_profile(background.density, n_vertices, "density" + of, false);
    validate_profile(background.temperature, n_vertices, "temperature" + of,
                     background.temperature.is_zero());
  }
  validate_profile(settings.current_density, n_vertices, "current density", true);
  validate_profile(settings.magnetic_field, n_vertices, "magnetic field", true);
  const bool has_current = !settings.current_density.is_zero();
  require(!has_current || settings.electric_field.is_zero(),
          "Give Electric field or Current density, not both.");
  require(settings.electrons() >= 0 || (!has_current && !settings.avalanche_energy),
          "Ohm's law and the avalanche need a species of electrons.");
  require(settings.field_waveform.empty() || settings.has_field() || has_current,
          "The field waveform is a factor on the electric field, which is 0.");
  require(settings.is_relativistic || !settings.avalanche_energy,
          "The avalanche needs Relativistic = true.");
}

void validate_relativity(const Settings &settings)
{
  for (const SpeciesSettings &species : settings.species)
    require(species.is_maxwellian() || !species.formula.empty(),
            "In a relativistic plasma species ", species.name,
            " cannot have components, a ring or a shell. Give it a Formula or a source.");
  for (const BackgroundSettings &background : settings.all_backgrounds()) {
    const double limit =
        0.02 * background.mass * std::pow(Constants::speed_of_light, 2) / Constants::electron_volt;
    require(std::ranges::max(background.temperature.values) <= limit, "The fixed Maxwellian of ",
            background.name, " must be below ", limit,
            " eV in a relativistic plasma. Make it a species with full or linearized collisions.");
  }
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
  validate_terms(*this);
  if (is_relativistic)
    validate_relativity(*this);

  require_positive(adaptation.tolerance, "tolerance of adaptation");
  require_positive(adaptation.max_cells, "largest number of cells");

  // Only a run needs an end.
  if (time.end != 0)
    require_positive(time.end, "end time");
  require_positive(time.step.value_or(1), "time step");
  require(time.end <= 1e9 * time.step.value_or(time.end), "An end time of ", time.end,
          " s is more than 1e9 steps of ", time.step.value_or(0), " s away.");
  require_positive(time.tolerance, "tolerance");
  require_positive(time.accuracy, "accuracy");
  require(time.step || time.accuracy >= 10 * time.tolerance,
          "The accuracy of the steps must be at least 10 times the tolerance of their solves.");
  require(!time.is_steady || (!time.step && time.scheme == TimeSettings().scheme),
          "A steady state takes neither a Step nor a Scheme.");

  require(!output.directory.empty(), "The output directory has no name.");
  require(output.step_interval.value_or(0) >= 0 && output.observation_interval >= 0 &&
              output.checkpoint_interval.value_or(0) >= 0,
          "An interval between outputs cannot be negative.");
  require(std::ranges::is_sorted(output.times) && (output.times.empty() || output.times[0] > 0),
          "The output times must be positive and ascend.");
  validate_selection(output.vertices, n_vertices);
  validate_selection(output.observed_vertices, n_vertices);
}
} // namespace Landau
