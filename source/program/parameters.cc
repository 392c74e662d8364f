#include <landau/program/parameters.h>
#include <landau/simulation/parse_number.h>

#include <boost/algorithm/string.hpp>

#include <cmath>
#include <ostream>

namespace Landau
{
namespace
{
template <class Predicate>
ValueRule number(std::string description, const Predicate &holds)
{
  return {std::move(description), [holds](const std::string &text) {
            const std::optional<double> value = parse_number(text);
            return value && holds(*value);
          }};
}

constexpr int no_limit = std::numeric_limits<int>::max();

ValueRule integer(const int least, const int greatest = no_limit)
{
  return number("an integer from " + std::to_string(least) +
                    (greatest == no_limit ? " up" : " to " + std::to_string(greatest)),
                [=](const double x) { return x >= least && x <= greatest && x == std::floor(x); });
}

ValueRule one_of(const std::vector<std::string> &words)
{
  return {boost::join(words, " or "), [words](const std::string &text) {
            return std::ranges::any_of(words,
                                       [&](auto &word) { return boost::iequals(word, text); });
          }};
}

std::vector<ParameterSection> declare_sections()
{
  const ValueRule finite = number("a finite number", [](double) { return true; });
  const ValueRule positive = number("a positive number", [](const double x) { return x > 0; });
  const ValueRule boolean = one_of({"true", "false"});
  const ValueRule names = {"names, separated by commas", [](const std::string &) { return true; }};
  const ValueRule vertices = {"all, none, or an ascending list such as 0, 5, 10-19",
                              [](const std::string &text) { return !!parse_vertices(text); }};
  const ValueRule path = {"a path", [](const std::string &text) { return !text.empty(); }};

  const std::vector<Parameter> top = {
      {"Species", "", names, "",
       "Required. Each has a subsection. The names e, H, D, T and He, and an element with its "
       "charge "
       "state such as C6 or W20, supply mass and charge."},
      {"Backgrounds", "", names, "",
       "Particles that the species collide with, and that stay as they are. Each has a "
       "subsection."},
      {"Collisions", "full", one_of(collision_names), "",
       "Between the species. linearized is about their Maxwellians of the moment. test-particle "
       "replaces them by backgrounds with their initial densities and temperatures."},
      {"Relativistic", "false", boolean, "",
       "Whether grids cover p/m, with the Beliaev-Budker kernel. They then do not follow the "
       "temperature."},
      {"Profiles", "", path, "",
       "A CSV file with a row for each spatial vertex, relative to the parameter file. Its columns "
       "override keys."},
      {"Ignored columns", "", names, "",
       "Columns of Profiles that are not read, such as a radius."},
      {"Number of vertices", "", integer(1), "",
       "Without it, the number of rows in Profiles, or 1. Without Profiles all vertices are "
       "equal."},
      {"Electric field", "0", finite, "V/m",
       "The field along z, which in 2V is the axis of symmetry."},
      {"Electric field x", "0", finite, "V/m", "The field along x, in 3V."},
      {"Electric field y", "0", finite, "V/m", "The field along y, in 3V."},
      {"Current density", "0", finite, "A/m^2",
       "Instead of Electric field: the field along z is this over Spitzer's conductivity of the "
       "moment."},
      {"Field waveform",
       "",
       {"time: factor pairs with ascending times, such as 0: 0, 1e-3: 1",
        [](const std::string &text) { return !!parse_series(text, 2); }},
       "",
       "Multiplies the field by the broken line through these points, which is constant beyond its "
       "ends."},
      {"Magnetic field", "0", finite, "T",
       "Along z. It causes synchrotron losses, and no gyration."},
      {"Avalanche energy", "", positive, "eV",
       "Runaways knock on electrons to kinetic energies above this. Choose it below the critical "
       "energy."},
      {"Coulomb logarithm", "", positive, "",
       "One value for all pairs. Without it each pair, vertex and step gets the NRL formulary's."},
      {"Dimension", "2", integer(2, 3), "",
       "The number of velocity dimensions. In 2, f is axisymmetric."},
      {"Degree", "3", integer(2, 6), "",
       "The polynomial degree of the elements. In 3V the default build has 2 and 3."},
      {"Corrections", "true", boolean, "",
       "Matched initial moments, the self term, smoothing between grids and the balance on each "
       "species' Maxwellian. With false, the plain scheme starts from the nodal interpolant."},
      {"Sum tolerance", "",
       number("0, or a number from 1e-10 to 1e-2",
              [](const double x) { return x == 0 || (x >= 1e-10 && x <= 1e-2); }),
       "",
       "Bounds the error of the fast sum for the collision integrals on large grids, relative to "
       "their maxima. Without it, 1e-6 with Corrections and 1e-8 without. 0 sums over all pairs."},
      {"Share grids", "true", boolean, "",
       "Whether species of nearly equal mass and temperature that have no Grid radius share a "
       "grid."},
      {"Check grids", "true", boolean, "",
       "Whether a state that its grid cannot hold stops the run. Set false to study coarse grids."},
      {"Output directory", "output", path, "",
       "Relative to the working directory. Earlier results in it move to a folder previous-N."}};

  const ValueRule not_negative =
      number("a number that is not negative", [](const double x) { return x >= 0; });
  const std::vector<Parameter> component = {
      {"Density", "", positive, "1/m^3", "Required unless Profiles has it."},
      {"Temperature", "", positive, "eV",
       "Sets both temperatures. They are required unless Profiles has them."},
      {"Parallel temperature", "", positive, "eV", "Overrides Temperature along z."},
      {"Perpendicular temperature", "", positive, "eV", "Overrides Temperature across z."},
      {"Drift", "0", finite, "m/s", "The mean velocity along z."},
      {"Drift x", "0", finite, "m/s", "The mean velocity along x, in 3V."},
      {"Drift y", "0", finite, "m/s", "The mean velocity along y, in 3V."},
      {"Ring speed", "0", not_negative, "m/s",
       "Moves the crest of f from the drift to a ring of this radius around z."},
      {"Shell speed", "0", not_negative, "m/s",
       "Moves the crest of f from the drift to a sphere of this radius."}};

  const std::vector<Parameter> particle = {
      {"Mass", "",
       number("a positive number below 1e-20", [](const double x) { return x > 0 && x < 1e-20; }),
       "kg", "Required unless the name supplies it."},
      {"Charge", "", number("a number other than 0", [](const double x) { return x != 0; }), "e",
       "Required unless the name supplies it."}};

  std::vector<Parameter> background = particle;
  background.insert(
      background.end(),
      {component[0],
       {"Temperature", "", positive, "eV",
        "Of their Maxwellian. Without it they are infinitely heavy, and only scatter."}});

  std::vector<Parameter> source = component;
  source[0] = {"Rate", "", positive, "1/(m^3 s)", "Required unless Profiles has it."};
  source.insert(source.end(), {{"Start", "0", not_negative, "s", "When the source is switched on."},
                               {"Stop", "", positive, "s", "When it is switched off."}});

  std::vector<Parameter> species = {
      {"Sources", "", names, "", "Such as a pellet, a beam or fusion. Each has a subsection."},
      {"Loss rate", "0", not_negative, "1/s", "Removes particles of all velocities."},
      {"Outflow speed", "", positive, "m/s",
       "Removes the particles that get faster, and counts them. Without Grid radius, that is 1.25 "
       "times this."},
      {"Components", "", names, "",
       "Further parts of the initial f, such as a beam. Each has a subsection."},
      {"Formula",
       "",
       {"an expression such as exp(-(vperp^2 + vz^2)/2e10)",
        [](const std::string &) { return true; }},
       "",
       "The shape of the initial f, in vperp and vz or in vx, vy and vz, all in m/s. Density "
       "scales it. It needs Grid radius, and replaces the other keys of f."},
      {"Grid radius", "", positive, "m/s",
       "Fixes the grid to [0, R] x [-R, R], or in 3V [-R, R]^3, at all vertices. Without it the "
       "grid follows the temperature of each vertex."},
      {"Grid levels", "", integer(0, 20), "",
       "The mesh has one cell along each half axis, and those at the origin are split this many "
       "times. Without it the mesh adapts."}};
  species.insert(species.begin(), component.begin(), component.end());
  species.insert(species.begin(), particle.begin(), particle.end());

  const std::vector<Parameter> adaptation = {
      {"Tolerance", "2e-2", positive, "",
       "The share of a species' density and energy that the highest polynomials of one cell may "
       "hold."},
      {"Maximum cells", "2000", integer(1), "", "Of each mesh. The tolerance gives way to it."}};

  const std::vector<Parameter> time = {
      {"End", "", positive, "s", "Required. The last step lands on it."},
      {"Step", "", positive, "s",
       "Is taken as given. Without it steps follow from the collision times and from Accuracy."},
      {"Scheme", scheme_names[0], one_of(scheme_names), "",
       "The default is L-stable and of second order, and controls its error."},
      {"Accuracy", "1e-3",
       number("a number from 1e-8 to 0.1", [](const double x) { return x >= 1e-8 && x <= 0.1; }),
       "",
       "Bounds each species' estimated relative error in each step of each vertex, in the mass "
       "norm; or how much a steady state may still change in the time End."},
      {"Steady state", "false", boolean, "",
       "Whether to go straight to the state that holds at End, which must be far beyond the time "
       "in which it settles."},
      {"Tolerance", "1e-10",
       number("a positive number up to 0.1", [](const double x) { return x > 0 && x <= 0.1; }), "",
       "Bounds each species' estimated relative error in the nonlinear solve of a step, in the "
       "mass "
       "norm."},
      {"Solver", "automatic", one_of(solver_names), "",
       "The first solver that each vertex tries; Newton-Krylov and continuation follow if it "
       "fails. automatic is Anderson acceleration with shared inverses, and LU the same with "
       "Amesos2's factors of the species blocks. Where terms take f far from a Maxwellian, or a "
       "grid has over 2,000 unknowns, automatic is LU in 2V where there is Trilinos, and else "
       "Newton-Krylov."},
      {"Block method", "BiCGStab", one_of(block_method_names), "",
       "The Krylov method for the species blocks, in the preconditioner of Newton's method."}};

  const std::vector<Parameter> output = {
      {"Step interval", "", integer(0), "steps",
       "How often moments.csv gets rows besides the first and last step; 0 for never. Without it, "
       "1 "
       "for up to 100 vertices and 0 for more."},
      {"Times",
       "",
       {"ascending times, separated by commas",
        [](const std::string &text) { return !!parse_series(text, 1); }},
       "s",
       "Steps land on these, and write rows and f there."},
      {"Exchange", "false", boolean, "",
       "Whether exchange.csv gets the friction and heating between each pair of species."},
      {"Vertices", "all", vertices, "", "The vertices in moments.csv."},
      {"VTU interval", "10", integer(0), "steps",
       "How often f is written besides the first and last step; 0 for never."},
      {"VTU vertices", "0", vertices, "", "The vertices whose f is written."},
      {"Checkpoint", "true", boolean, "", "Whether the run ends by writing checkpoint.h5."},
      {"Checkpoint interval", "", integer(0), "steps",
       "How often checkpoint.h5 is renewed on the way; 0 for never. Without it, every ten "
       "minutes."}};

  return {{"", top},
          {"Species", species, "NAME"},
          {"Component", component, "SPECIES NAME"},
          {"Source", source, "SPECIES NAME"},
          {"Background", background, "NAME"},
          {"Adaptation", adaptation},
          {"Time", time},
          {"Output", output}};
}
} // namespace

const std::vector<ParameterSection> &parameter_sections()
{
  static const std::vector<ParameterSection> sections = declare_sections();
  return sections;
}

void write_parameter_reference(std::ostream &out)
{
  out << "# Parameters\n\n"
         "The keys of a parameter file; [program.md](program.md) shows how to use them. Numbers "
         "have a decimal\npoint and no unit. This page is the output of `landau --reference`.\n";
  for (const ParameterSection &section : parameter_sections()) {
    if (section.name.empty())
      out << "\n## Top level\n";
    else
      out << "\n## `subsection " << section.name << (section.placeholder.empty() ? "" : " ")
          << section.placeholder << "`\n";
    out << "\n| Key | Default | Values | Unit | Meaning |\n|---|---|---|---|---|\n";
    for (const Parameter &p : section.parameters)
      out << "| `" << p.name << "` | " << p.default_value << " | " << p.rule.description << " | "
          << p.unit << " | " << p.description << " |\n";
  }
}

std::optional<std::vector<VertexRange>> parse_vertices(const std::string &text)
{
  std::vector<VertexRange> ranges;
  if (boost::iequals(text, "none"))
    return ranges;
  if (boost::iequals(text, "all"))
    return std::vector{VertexRange{}};

  const ValueRule vertex = integer(0, no_limit - 2);
  std::vector<std::string> items, ends;
  for (const std::string &item : boost::split(items, text, boost::is_any_of(","))) {
    boost::split(ends, item, boost::is_any_of("-"));
    const std::string first = boost::trim_copy(ends.front()), last = boost::trim_copy(ends.back());
    if (ends.size() > 2 || !vertex.accepts(first) || !vertex.accepts(last))
      return std::nullopt;
    ranges.push_back({static_cast<int>(parse_number(first).value_or(0)),
                      static_cast<int>(parse_number(last).value_or(0)) + 1});
  }
  return ranges;
}

std::optional<std::vector<double>> parse_series(const std::string &text, const std::size_t n_parts)
{
  std::vector<double> numbers;
  std::vector<std::string> entries, parts;
  for (const std::string &entry : boost::split(entries, text, boost::is_any_of(","))) {
    if (boost::split(parts, entry, boost::is_any_of(":")).size() != n_parts)
      return std::nullopt;
    for (const std::string &part : parts) {
      const std::optional<double> value = parse_number(boost::trim_copy(part));
      if (!value || (numbers.size() >= n_parts && numbers.size() % n_parts == 0 &&
                     *value <= numbers[numbers.size() - n_parts]))
        return std::nullopt;
      numbers.push_back(*value);
    }
  }
  return numbers;
}
} // namespace Landau
