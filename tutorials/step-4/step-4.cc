// step-4: a beam slows down and spreads out in 3V, on a mesh that follows it.
// doc/intro.dox explains the method, and doc/results.dox shows the output.

#include <landau/mesh/velocity_grids.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/point_values.h>
#include <landau/simulation/simulation.h>

#include <deal.II/base/mpi.h>

#include <format>
#include <fstream>
#include <iostream>
#include <sstream>

namespace Step4
{
using namespace Landau;

constexpr double radius = 1.3e6;

// Deuterium at 1 keV with a cold beam at 3.5 thermal speeds. A fixed radius and step let runs be
// compared.
Settings make_settings()
{
  SpeciesSettings deuterium = {{.name = "D",
                                .density = 1e20,
                                .parallel_temperature = 1000,
                                .perpendicular_temperature = 1000},
                               3.3435837724e-27,
                               1,
                               radius};
  deuterium.further_components = {{.name = "beam",
                                   .density = 2e19,
                                   .parallel_temperature = 150,
                                   .perpendicular_temperature = 150,
                                   .drift = 7.7e5}};
  return {.species = {deuterium},
          .coulomb_logarithm = 15,
          .sum_tolerance = 1e-3,
          .time = {.end = 8e-3, .step = 1e-3, .tolerance = 1e-4},
          .output = {.observation_interval = 1, .checkpoint = false}};
}

// f at one step, with the mesh that it had then.
struct Snapshot
{
  MeshTables mesh;
  std::vector<double> f;
};

struct Recorder : Observer
{
  explicit Recorder(const Case &setup) : setup(setup) {}

  void observe(const Clock &, int, const std::span<const double> f,
               std::span<const double>) override
  {
    snapshots.push_back({setup.plasma.grids[0].mesh, {f.begin(), f.end()}});
  }

  void finish() override {}

  const Case &setup;
  std::vector<Snapshot> snapshots;
};

// The simulation adapts the mesh because it gets a function that makes one.
std::vector<Snapshot> simulate(const std::string &name, const MeshTables &mesh,
                               const std::optional<double> tolerance = {})
{
  Settings settings = make_settings();
  settings.output.directory = name;
  settings.adaptation.tolerance = tolerance.value_or(1);
  std::ostringstream log;
  Simulation simulation(make_case(settings, [&](auto) { return mesh; }), log, {}, {}, {},
                        tolerance ? make_refined_mesh : MeshRefiner());
  Recorder recorder(simulation.get_case());
  const Summary summary = simulation.run(&recorder);
  std::cout << std::format("{}: {:.0f} s, {} changes of mesh, energy error {:.0e} a step\n", name,
                           summary.setup_seconds + summary.stepping_seconds, summary.n_mesh_changes,
                           summary.errors.energy);
  return recorder.snapshots;
}

// The relative distance in L², by the midpoint rule on a lattice that no mesh is aligned with.
double distance(const Snapshot &found, const Snapshot &reference)
{
  constexpr int n = 61;
  PointValues on_found(found.mesh), on_reference(reference.mesh);
  double difference = 0, size = 0;
  for (int k = 0; k < n * n * n; ++k) {
    const auto v =
        make_tensor<3>([&](const int d) { return (2 * (k / power(n, d) % n) + 0.7) / n - 1; });
    const double exact = on_reference(reference.f, v);
    difference += std::pow(on_found(found.f, v) - exact, 2);
    size += exact * exact;
  }
  return std::sqrt(difference / size);
}

// Prints the error at each step, and returns the largest.
double compare(const std::vector<Snapshot> &run, const std::vector<Snapshot> &reference)
{
  double largest = 0;
  std::cout << "step  cells  unknowns   error\n";
  for (std::size_t step = 0; step < run.size(); ++step) {
    const double error = distance(run[step], reference[step]);
    std::cout << std::format("{:4} {:6} {:9} {:7.4f}\n", step, run[step].mesh.n_cells(),
                             run[step].mesh.n_dofs, error);
    largest = std::max(largest, error);
  }
  return largest;
}

// The plane v_y = 0, with v_z to the right: √f as shades, and the cells above the plane as
// outlines.
void draw(const Snapshot &snapshot, const std::string &path)
{
  constexpr int n = 64;
  std::ofstream file(path);
  file
      << std::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" width="320" height="320" viewBox="0 0 {0} {0}"><rect width="{0}" height="{0}" fill="white"/>)",
             n)
      << '\n';
  file << R"(<g fill="#b2182b" shape-rendering="crispEdges">)" << '\n';
  PointValues values(snapshot.mesh);
  const double peak = std::ranges::max(snapshot.f);
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < n; ++k)
      if (const double f =
              values(snapshot.f, {{(2. * i + 1) / n - 1, 0, (2. * k + 1) / n - 1}}) / peak;
          f > 1e-3)
        file << std::format(R"(<path d="M{} {}h1v1h-1" opacity="{:.2f}"/>)", k, i, std::sqrt(f))
             << '\n';
  file << R"(</g><g fill="none" stroke="#333" stroke-width="0.12">)" << '\n';
  const MeshTables &mesh = snapshot.mesh;
  for (std::size_t i = 0; i < mesh.cell_sizes.size(); i += 3)
    if (std::abs(mesh.cell_origins[i + 1]) < 1e-12)
      file << std::format(R"(<path d="M{0:g} {1:g}h{2:g}v{2:g}h-{2:g}z"/>)",
                          (mesh.cell_origins[i + 2] + 1) * n / 2,
                          (mesh.cell_origins[i] + 1) * n / 2, mesh.cell_sizes[i] * n / 2)
           << '\n';
  file << "</g></svg>\n";
}

// With a number of cells along each half axis, a uniform mesh competes.
void run(const int n_uniform_cells)
{
  // The beam is symmetric about z, so 2V gives the answer at little cost. The 3V runs do not know
  // that.
  const std::vector<Snapshot> reference = simulate("reference", make_default_mesh(4), 1e-4);

  const std::vector<Snapshot> adaptive = simulate("adaptive", make_default_mesh(2, 3), 1e-2);
  require(compare(adaptive, reference) < 0.03, "The adaptive run is not accurate.");
  for (const int step : {0, 1, 8})
    draw(adaptive[step], std::format("step{}.svg", step));

  if (n_uniform_cells > 0)
    compare(simulate("uniform", make_velocity_mesh(2, n_uniform_cells, 0, 3)), reference);
}
} // namespace Step4

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Landau::require(Landau::Communicator().size() == 1,
                  "This program has one vertex, so run it on one rank.");
  Step4::run(argc > 1 ? std::stoi(argv[1]) : 0);
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
