#include <landau/physics/constants.h>
#include <landau/simulation/summary.h>

#include <nlohmann/json.hpp>

#include <iomanip>
#include <ostream>
#include <sstream>

namespace Landau
{
namespace
{
double temperature(const double variance, const Species &species)
{
  return variance * species.mass / Constants::electron_volt;
}
} // namespace

double Summary::vertex_steps_per_second() const
{
  return n_steps > 0 ? static_cast<double>(n_vertices) * n_steps / stepping_seconds : 0;
}

std::string Summary::to_json() const
{
  nlohmann::ordered_json json;
  json["version"] = LANDAU_VERSION;
  json["status"] = failure.empty() ? "finished" : "stopped";
  if (!failure.empty())
    json["failure"] = failure;
  json["vertices"] = n_vertices;
  json["failed_vertices"] = n_failed;
  json["steps"] = n_steps;
  json["time"] = time;
  json["ranks"] = n_ranks;
  json["execution_space"] = ExecutionSpace::name();
  json["setup_seconds"] = setup_seconds;
  json["stepping_seconds"] = stepping_seconds;
  json["output_seconds"] = output_seconds;
  json["vertex_steps_per_second"] = vertex_steps_per_second();
  json["conservation_errors"] = {
      {"density", errors.density}, {"momentum", errors.momentum}, {"energy", errors.energy}};
  json["vertex_steps_by_solver"] = {
      {"anderson", n_solved[0]}, {"newton_krylov", n_solved[1]}, {"continuation", n_solved[2]}};
  json["substeps"] = n_substeps;
  json["evaluations"] = n_evaluations;
  json["grid_moves"] = n_grid_moves;
  json["mesh_changes"] = n_mesh_changes;
  return json.dump(2) + "\n";
}

void print_summary(std::ostream &out, const Summary &summary, const Plasma &plasma,
                   const std::vector<Footprint> &first, const std::vector<Footprint> &last)
{
  std::ostringstream text;
  text << '\n'
       << (summary.n_vertices > 1 ? "Vertex 0" : "        ")
       << "         parallel T (eV)    perpendicular T (eV)           z drift (m/s)\n"
       << "species        start         end       start         end       start         end\n";
  for (int a = 0; a < plasma.n_species(); ++a) {
    const Species &species = plasma.species[a];
    text << std::left << std::setw(8) << species.name << std::right << std::setprecision(6);
    for (const double variance : {first[a].parallel_variance, last[a].parallel_variance,
                                  first[a].perpendicular_variance, last[a].perpendicular_variance})
      text << std::setw(12) << temperature(variance, species);
    // Adding 0 turns a rounded −0 into 0.
    for (const double drift : {first[a].drift[2], last[a].drift[2]})
      text << std::setw(12) << std::round(10 * drift) / 10 + 0.;
    text << '\n';
  }
  text << std::scientific << std::setprecision(1) << "\nLargest error of a step: density "
       << summary.errors.density << ", momentum " << summary.errors.momentum << ", energy "
       << summary.errors.energy << "\nVertex-steps: " << summary.n_solved[0] << " by Anderson, "
       << summary.n_solved[1] << " by Newton-Krylov, " << summary.n_solved[2]
       << " by continuation; " << summary.n_grid_moves << " moves of grids, "
       << summary.n_mesh_changes << " changes of mesh\n"
       << std::fixed << std::setprecision(2) << "Seconds: set-up " << summary.setup_seconds
       << ", stepping " << summary.stepping_seconds << ", output " << summary.output_seconds << '\n'
       << std::setprecision(summary.vertex_steps_per_second() < 100 ? 2 : 0)
       << "Speed: " << summary.vertex_steps_per_second() << " vertex-steps/s\n";
  out << text.str() << std::flush;
}

void print_progress(std::ostream &out, const int step, const double time, const Plasma &plasma,
                    const std::vector<Footprint> &footprints)
{
  std::ostringstream text;
  text << "step " << std::setw(6) << step << "   t = " << std::scientific << std::setprecision(3)
       << time << " s" << std::fixed << std::setprecision(2);
  for (int a = 0; a < std::min(plasma.n_species(), 3); ++a) {
    const Footprint &print = footprints[a];
    text << "   T_" << plasma.species[a].name << " = " << std::setw(8)
         << temperature((print.parallel_variance + 2 * print.perpendicular_variance) / 3,
                        plasma.species[a])
         << " eV";
  }
  text << "   " << plasma.n_unknowns() << " unknowns";
  out << text.str() << std::endl;
}
} // namespace Landau
