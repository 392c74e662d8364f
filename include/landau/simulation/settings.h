#pragma once

#include <landau/physics/coulomb_logarithm.h>
#include <landau/physics/terms.h>
#include <landau/simulation/mesh_adaptation.h>
#include <landau/simulation/scheme.h>
#include <landau/solvers/status.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace Landau
{
/// A quantity with one value for all vertices, or one for each.
struct Profile
{
  Profile(const double uniform = 0) : values{uniform} {}
  Profile(std::vector<double> values) : values(std::move(values)) {}

  bool is_uniform() const { return values.size() == 1; }
  bool is_zero() const
  {
    return std::ranges::all_of(values, [](const double x) { return x == 0; });
  }
  double operator()(const int vertex) const { return values[is_uniform() ? 0 : vertex]; }

  std::vector<double> values;
};

/// Vertices begin to end − 1.
struct VertexRange
{
  int begin = 0;
  int end = std::numeric_limits<int>::max();

  int size() const { return end - begin; }

  /// Calls visit(part) for pieces of at most @p length vertices that cover this range in order.
  template <class Visitor>
  void for_each_slab(const int length, const Visitor &visit) const
  {
    for (VertexRange part{begin, begin}; part.end < end; part.begin = part.end) {
      part.end += end - part.end < length ? end - part.end : length;
      visit(part);
    }
  }
};

/// A part of an initial f: a drifting bi-Maxwellian, a ring or a shell; see Bump. Units are those
/// of BiMaxwellian.
struct Component
{
  std::string name;
  Profile density;
  Profile parallel_temperature;
  Profile perpendicular_temperature;
  Profile drift;
  /// Along x and y, in 3V.
  std::array<Profile, 2> transverse_drift = {};
  /// In m/s. At most one is not zero.
  Profile ring_speed = {}, shell_speed = {};

  Bump bump(int vertex, double mass) const;
};

/// Particles that are added with the shape of a Component, whose density is their rate in 1/(m³ s).
struct SourceSettings : Component
{
  /// In s.
  double start = 0;
  std::optional<double> stop = {};
};

/// See Background.
struct BackgroundSettings
{
  std::string name;
  double mass = 0, charge = 0;
  Profile density, temperature = {};
};

/// A species with the first component of its initial f, and its grid. Units are those of Species.
struct SpeciesSettings : Component
{
  double mass = 0;
  double charge = 0;

  /// In m/s. Without it the grid follows each vertex's f.
  std::optional<double> grid_radius = {};
  /// Refinements of a graded mesh. Without it the mesh adapts.
  std::optional<int> grid_levels = {};

  std::vector<Component> further_components = {};

  /// The text of a formula, and its function of the velocity in m/s; see set_formula(). Only the
  /// text is stored.
  std::string formula = {};
  std::function<double(const Velocity &)> shape = {};

  std::vector<SourceSettings> sources = {};
  /// In 1/s.
  Profile loss_rate = {};
  /// In m/s; see make_outflow().
  std::optional<double> outflow_speed = {};

  /// Whether f starts as one bi-Maxwellian.
  bool is_maxwellian() const;

  /// Whether, moreover, no source adds to it.
  bool has_one_peak() const { return is_maxwellian() && sources.empty(); }

  bool is_electron() const { return Population{mass, charge, 0, 0}.is_electron(); }

  /// Those of the initial f.
  std::vector<Bump> bumps(int vertex) const;

  /// Those of the sources, and of the initial f unless a formula gives it.
  std::vector<Bump> all_bumps(int vertex) const;

  /// The bi-Maxwellian with the moments of the initial f.
  BiMaxwellian initial_state(int vertex) const;
};

/// Calls visit(label, component) for all components of @p species, with labels such as "D" and "D
/// beam".
template <class AnySpecies, class Visitor>
void for_each_component(AnySpecies &species, const Visitor &visit)
{
  visit(species.name, species);
  for (auto &component : species.further_components)
    visit(species.name + " " + component.name, component);
}

/// The first solver that each vertex tries. The last two need Trilinos.
enum class Solver
{
  automatic,
  newton_krylov,
  newton_belos,
  lu
};

struct TimeSettings
{
  /// In s.
  double end = 0;
  /// In s. Without it StepControl chooses the steps.
  std::optional<double> step;
  /// See BatchStepper::AdditionalData.
  double tolerance = 1e-10;
  Solver solver = Solver::automatic;
  KrylovMethod block_method = KrylovMethod::bicgstab;
  Scheme scheme = Scheme::extrapolated_euler;
  /// See TimeIntegrator::AdditionalData. A given step is not subject to it.
  double accuracy = 1e-3;
  /// Whether only the state at the end is wanted, which must be steady; see StepControl.
  bool is_steady = false;
};

struct OutputSettings
{
  std::string directory = "output";
  /// Steps between rows of the moment table, besides the first and the last; 0 for just those two.
  /// Without it, 1 for up to 100 vertices and 0 for more.
  std::optional<int> step_interval;
  /// Vertices in the moment table, in ascending order. An open end stands for the last vertex.
  std::vector<VertexRange> vertices = {VertexRange{}};
  /// Likewise, the steps and vertices whose f is handed to an Observer.
  int observation_interval = 10;
  std::vector<VertexRange> observed_vertices = {{0, 1}};
  /// Whether the run ends with a checkpoint.
  bool checkpoint = true;
  /// Steps between further checkpoints; 0 for none. Without it, one every ten minutes.
  std::optional<int> checkpoint_interval = {};
  /// In s, ascending. Steps land on them, and are written and observed.
  std::vector<double> times = {};
  /// Whether the friction and heating between each pair of species are written.
  bool exchange = false;
};

/// All that describes a run, except for its meshes.
struct Settings
{
  int n_vertices = 1;
  std::vector<SpeciesSettings> species;
  /// E_z in V/m.
  Profile electric_field;
  /// E_x and E_y, in 3V.
  std::array<Profile, 2> transverse_field = {};

  /// See make_waveform(); empty for a constant field.
  std::vector<Knot> field_waveform = {};
  /// In A/m²; see make_ohms_law(). Zero leaves the field as it is given.
  Profile current_density = {};
  /// In T; see make_synchrotron().
  Profile magnetic_field = {};
  /// In eV; see make_avalanche().
  std::optional<double> avalanche_energy = {};
  /// With Collisions::test_particle, the first component of each species is one too.
  std::vector<BackgroundSettings> backgrounds = {};

  /// See Plasma.
  Collisions collisions = Collisions::full;
  bool is_relativistic = false;
  std::optional<double> coulomb_logarithm;
  bool corrections = true;
  std::optional<double> sum_tolerance;

  /// Whether species of nearly equal mass and temperature may share a grid that follows them.
  bool share_grids = true;
  /// Whether a state that its grid cannot hold stops the run; see GridCheck.
  bool check_grids = true;

  AdaptationControl adaptation;
  TimeSettings time;
  OutputSettings output;

  Velocity field_at(const int vertex) const
  {
    return {{transverse_field[0](vertex), transverse_field[1](vertex), electric_field(vertex)}};
  }

  bool has_field() const
  {
    return !electric_field.is_zero() || !std::ranges::all_of(transverse_field, &Profile::is_zero);
  }

  /// The first species of electrons, or −1.
  int electrons() const;

  /// #backgrounds, and those that test particles have besides.
  std::vector<BackgroundSettings> all_backgrounds() const;

  /// A Plasma with the physics of these settings, and no species or grid yet.
  Plasma empty_plasma() const;

  /// As [vertex][species].
  std::vector<BiMaxwellian> initial_states(const VertexRange &vertices) const;

  /// Throws an Error that names the first thing wrong.
  void validate() const;
};

/// Settings, and the grids made for them: all that a run needs to start.
struct Case
{
  Settings settings;
  Plasma plasma;
};
} // namespace Landau
