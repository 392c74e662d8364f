#include <landau/simulation/grid_check.h>
#include <landau/simulation/reductions.h>

#include <sstream>

namespace Landau
{
namespace
{
using Fault = GridCheck::Fault;

/// Standard deviations that a grid must span.
constexpr double least_reach = 3.7;
/// Gauss points needed per standard deviation.
constexpr double least_points = 1.5;
constexpr double largest_edge_share = 0.03;
constexpr double largest_negative_share = 0.01;
/// Without corrections, f oscillates this much more on coarse outer cells.
constexpr double plain_leniency = 6;

/// The least standard deviation of any peak or direction, in m/s.
LANDAU_INLINE double narrowest_width(const Footprint &print)
{
  return std::fmin(print.peak_width,
                   std::sqrt(std::fmin(print.parallel_variance, print.perpendicular_variance)));
}

/// Comparisons are written so that a NaN fails them.
LANDAU_INLINE Fault find_fault(const Footprint &print, const GridCheck::Cell *cells,
                               const int n_cells, const double leniency)
{
  const double radius = print.grid_radius;
  if (print.is_empty())
    return Fault::none;
  if (!(print.parallel_variance > 0 && print.perpendicular_variance > 0))
    return Fault::too_coarse;
  if (const bool has_one_peak = cells[0].resolution > 0;
      has_one_peak && print.reach(least_reach) > radius)
    return Fault::too_small;

  const double width = narrowest_width(print) / radius;
  const Velocity centre = (1 / radius) * print.peak_position;
  for (int c = 0; c < n_cells; ++c) {
    bool is_too_wide = cells[c].resolution > width;
    for (int axis = 0; axis < 3 && is_too_wide; ++axis)
      is_too_wide =
          cells[c].low[axis] < centre[axis] + width && cells[c].high[axis] > centre[axis] - width;
    if (is_too_wide)
      return Fault::too_coarse;
  }

  if (!(print.edge_share <= leniency * largest_edge_share))
    return Fault::tail_at_edge;
  return print.negative_share <= leniency * largest_negative_share ? Fault::none : Fault::negative;
}

std::vector<GridCheck::Cell> list_cells(const MeshTables &mesh)
{
  const double radius = inner_radius(mesh);
  std::vector<GridCheck::Cell> cells;
  for (std::size_t i = 0; i < mesh.cell_origins.size(); i += mesh.dim) {
    const Velocity low = to_velocity(mesh.dim, &mesh.cell_origins[i]),
                   size = to_velocity(mesh.dim, &mesh.cell_sizes[i]);
    if (mesh.dim == 3 || low[0] < size[0] / 2)
      cells.push_back(
          {(1 / radius) * low, (1 / radius) * (low + size),
           least_points * std::max({size[0], size[1], size[2]}) / ((mesh.degree + 1) * radius)});
  }
  return cells;
}

void describe_fault(std::ostream &out, const Fault fault, const Footprint &print,
                    const bool is_movable)
{
  const char *const refine =
      is_movable ? "Lower Tolerance or raise Maximum cells in subsection Adaptation, or raise "
                   "Degree or Grid levels."
                 : "Raise Grid levels or leave it out, raise Degree, or lower Grid radius.";
  switch (fault) {
  case Fault::too_small:
    out << "it needs a radius of about " << print.reach(5.5) << " m/s. "
        << (is_movable ? "Take smaller steps, so that the grid can follow it."
                       : "Raise Grid radius, or leave it out.");
    break;
  case Fault::too_coarse:
    out << "the cells are too wide for its peak of width " << narrowest_width(print)
        << " m/s at v_z = " << print.peak_position[2] << " m/s. " << refine;
    break;
  case Fault::tail_at_edge:
    out << "a tail with " << 100 * print.edge_share << "% of its energy has piled up at the edge. "
        << "Set a larger Grid radius, with Grid levels to resolve the bulk, or end earlier.";
    break;
  default:
    out << 100 * print.negative_share << "% of f is negative. " << refine;
  }
}
} // namespace

GridCheck::GridCheck(const Plasma &plasma, const std::vector<bool> &has_one_peak)
    : species(plasma.species), leniency(plasma.corrections ? 1 : plain_leniency)
{
  std::size_t width = 0;
  for (const VelocityGrid &grid : plasma.grids)
    width = std::max(width, list_cells(grid.mesh).size());
  cells = allocate<Cell **>("Landau::GridCheck::cells", species.size(), width);
  for (int a = 0; a < plasma.n_species(); ++a) {
    std::vector<Cell> row;
    if (has_one_peak.empty() || has_one_peak[a])
      row = list_cells(plasma.mesh_of(a));
    row.resize(width);
    copy_to_device(cells.data() + a * width, row.data(), width);
  }
}

std::vector<int> GridCheck::find_faults(const Footprints &footprints) const
{
  const auto all_cells = cells;
  const double factor = leniency;
  const int n_species = cells.extent_int(0), n_cells = cells.extent_int(1);
  return select_indices(
      "Landau::GridCheck::find_faults", footprints.extent_int(0), KOKKOS_LAMBDA(const int vertex) {
        for (int a = 0; a < n_species; ++a)
          if (find_fault(footprints(vertex, a), &all_cells(a, 0), n_cells, factor) != Fault::none)
            return true;
        return false;
      });
}

std::string GridCheck::explain(const Footprints &footprints, const int vertex,
                               const std::vector<bool> &movable) const
{
  const std::vector<Footprint> prints = footprints_of(footprints, vertex);
  const std::vector<Cell> all_cells = to_host(cells);
  std::ostringstream out;
  out.precision(3);
  for (std::size_t a = 0; a < species.size() && out.tellp() == 0; ++a)
    if (const Fault fault =
            find_fault(prints[a], &all_cells[a * cells.extent(1)], cells.extent_int(1), leniency);
        fault != Fault::none) {
      out << "the grid of radius " << prints[a].grid_radius << " m/s cannot hold species "
          << species[a].name << ": ";
      describe_fault(out, fault, prints[a], movable[species[a].grid]);
    }
  return out.str();
}
} // namespace Landau
