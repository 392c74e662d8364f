#include <landau/base/error.h>
#include <landau/simulation/mesh_adaptation.h>

#include <algorithm>

namespace Landau
{
namespace
{
constexpr double round_off = 1e-9;
constexpr double smallest_cell = 0x1p-20;

/// No cell that overlaps this cube may be larger than #largest_cell.
struct Demand
{
  Velocity low;
  double size, largest_cell;
};

/// Each cell asks for the size that would meet @p tolerance, but not for less than half its own.
std::vector<Demand> list_demands(const MeshTables &mesh, const std::span<const CellErrors> errors,
                                 const double tolerance, const bool may_coarsen)
{
  std::vector<Demand> demands;
  for (const auto &[values, ratio] : errors)
    for (int cell = 0; cell < mesh.n_cells(); ++cell) {
      const double size = mesh.cell_sizes[mesh.dim * cell] / ratio;
      const double factor = std::pow(tolerance / values[cell], 1. / (mesh.degree + mesh.dim));
      demands.push_back(
          {(1 / ratio) * to_velocity(mesh.dim, &mesh.cell_origins[mesh.dim * cell]), size,
           std::max(smallest_cell,
                    size * std::clamp(factor, 0.5, ratio == 1 && !may_coarsen ? 1 : HUGE_VAL))});
    }
  return demands;
}

bool is_too_large(const Velocity &low, const double size, const std::vector<Demand> &demands)
{
  return std::ranges::any_of(demands, [&](const Demand &demand) {
    bool applies = size > demand.largest_cell * (1 + round_off);
    for (int d = 0; d < 3 && applies; ++d)
      applies = low[d] + size > demand.low[d] + round_off &&
                demand.low[d] + demand.size > low[d] + round_off;
    return applies;
  });
}

bool needs_refinement(const MeshTables &mesh, const std::vector<Demand> &demands)
{
  for (std::size_t i = 0; i < mesh.cell_sizes.size(); i += mesh.dim)
    if (is_too_large(to_velocity(mesh.dim, &mesh.cell_origins[i]), mesh.cell_sizes[i], demands))
      return true;
  return false;
}
} // namespace

std::optional<MeshTables> adapt_mesh(const MeshTables &mesh,
                                     const std::span<const CellErrors> errors,
                                     const AdaptationControl &control, const MeshRefiner &refiner,
                                     const bool may_coarsen)
{
  const bool is_needed =
      mesh.n_cells() > control.max_cells ||
      needs_refinement(mesh, list_demands(mesh, errors, control.tolerance, false));
  if (!is_needed && !may_coarsen)
    return {};

  // Errors are shares of a species, so the loosest tolerance asks for nothing.
  MeshTables result;
  for (int k = -1;
       k < 0 || (result.n_cells() > control.max_cells && std::ldexp(control.tolerance, k) < 1e6);
       ++k) {
    const std::vector<Demand> demands =
        list_demands(mesh, errors, std::ldexp(control.tolerance, k), may_coarsen || k > 0);
    result = refiner(mesh.degree, mesh.dim, [&](const Velocity &low, const double size) {
      return is_too_large(low, size, demands);
    });
  }
  require(result.n_cells() <= control.max_cells, "A mesh may have at most ", control.max_cells,
          " cells, but the coarsest has ", result.n_cells(), ".");
  if (is_needed ? result == mesh : 4 * result.n_cells() > 3 * mesh.n_cells())
    return {};
  return result;
}
} // namespace Landau
