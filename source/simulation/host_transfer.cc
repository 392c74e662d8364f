#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/physics/discretization.h>
#include <landau/simulation/host_transfer.h>

namespace Landau
{
namespace
{
/// Σ_i values(i) × integrals(i).
template <class Values, class Integrals>
Monomials sum_moments(const std::size_t n, const Values &values, const Integrals &integrals)
{
  Monomials sum = {};
  for (std::size_t i = 0; i < n; ++i) {
    const double value = values(i);
    const Monomials &weights = integrals(i);
    for (int k = 0; k < Monomials::count; ++k)
      sum.values[k] += value * weights[k];
  }
  return sum;
}

/// Adds shape(i) × a combination of monomials(i) to @p values, so that they get the moments @p
/// target.
template <class Shape, class Basis, class Integrals>
void match(const std::span<double> values, const Monomials &target, const Shape &shape,
           const Basis &monomials, const Integrals &integrals)
{
  constexpr int m = Monomials::count;
  const Monomials found =
      sum_moments(values.size(), [&](const std::size_t i) { return values[i]; }, integrals);
  HostMatrix gram(m, m), defect(m, 1);
  for (int l = 0; l < m; ++l) {
    const Monomials column = sum_moments(
        values.size(), [&](const std::size_t i) { return shape(i) * monomials(i)[l]; }, integrals);
    for (int k = 0; k < m; ++k)
      gram(k, l) = column[k];
    defect(l, 0) = target[l] - found[l];
    // 2V lacks two monomials, and an empty species all.
    if (column[l] == 0 && defect(l, 0) == 0)
      gram(l, l) = 1;
  }
  gram.invert();
  const HostMatrix amplitudes = gram * defect;
  require(
      std::isfinite(amplitudes(0, 0)),
      "The particles or values of a transfer are too few to keep its moments, or are not finite.");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double factor = shape(i);
    for (int l = 0; l < m; ++l)
      values[i] += factor * amplitudes(l, 0) * monomials(i)[l];
  }
}

/// The four of @p n cells around the position @p x, counted in cells, and their weights.
struct Stencil
{
  Stencil(const double x, const int n)
      : first(std::clamp(static_cast<int>(std::floor(x - 1.5)), 0, n - 4))
  {
    static const std::vector<double> centres = {0.5, 1.5, 2.5, 3.5};
    for (int i = 0; i < 4; ++i)
      weights[i] = x >= 0 && x <= n ? lagrange_value(centres, i, x - first) : 0;
  }

  int first;
  std::array<double, 4> weights = {};
};

const Species &find_species(const Plasma &plasma, const int species)
{
  plasma.require_species(species);
  return plasma.species[species];
}
} // namespace

HostTransfer::HostTransfer(const Collider &collider, const int species)
    : mesh(collider.plasma().grids[find_species(collider.plasma(), species).grid].mesh),
      point_values(mesh)
{
  const Discretization &discretization = collider.discretization();
  const SpeciesLayout &layout = discretization.species[species];
  mass = layout.mass;
  unit = collider.plasma().grids[layout.grid].unit;
  relativity = layout.relativity;
  node_monomials = to_host(
      DeviceView<const Monomials *>(discretization.data.nodes + layout.first_row, layout.n_rows));
  node_integrals = to_host(DeviceView<const Monomials *>(
      discretization.data.integrals + layout.first_row, layout.n_rows));
}

void HostTransfer::require_sizes(const std::size_t n_nodes, const std::size_t n_values,
                                 const std::size_t n_sites) const
{
  require(n_nodes == node_monomials.size() && n_values == n_sites, "A transfer got ", n_nodes,
          " values for ", node_monomials.size(), " nodes, and ", n_values, " for ", n_sites,
          " cells or particles.");
}

void HostTransfer::locate(const std::span<const Velocity> velocities, const double scale)
{
  require(scale > 0, "The scale is ", scale, "; it must be positive.");
  sites.clear();
  basis.clear();
  located_grid.clear();
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const Velocity x = velocities[i] * (1 / (unit * scale));
    require(std::isfinite(x.norm_square()), "Velocity number ", i, " is not finite.");
    const std::vector<PointValues::Weight> &weights = point_values.weights_at(x);
    if (weights.empty())
      continue;
    Monomials monomials = Monomials::at(3, x, relativity);
    for (int axis = 0; axis < first_drift_axis(mesh.dim); ++axis)
      monomials.values[Monomials::linear(axis)] = 0;
    sites.push_back({i, monomials, basis.size(), basis.size() + weights.size()});
    basis.insert(basis.end(), weights.begin(), weights.end());
  }
  volumes.assign(sites.size(), 1);
}

void HostTransfer::locate(const UniformGrid &grid, const double scale)
{
  require(mesh.dim == 2 && grid.n_parallel >= 4 && grid.n_across >= 4 && grid.parallel_extent > 0 &&
              grid.across_extent > 0 && grid.magnetic_field >= 0,
          "A uniform grid needs 2V, 4 cells or more each way, positive extents, and a field that "
          "is not negative.");
  const double per_mu = 2 * grid.magnetic_field / mass;
  const std::vector key = {1. * grid.n_parallel,
                           1. * grid.n_across,
                           grid.parallel_extent,
                           grid.across_extent,
                           per_mu,
                           scale};
  if (key == located_grid)
    return;
  const double along = 2 * grid.parallel_extent / grid.n_parallel,
               across = grid.across_extent / grid.n_across;
  std::vector<Velocity> centres;
  for (int j = 0; j < grid.n_across; ++j)
    for (int i = 0; i < grid.n_parallel; ++i)
      centres.push_back({{per_mu > 0 ? std::sqrt(per_mu * (j + 0.5) * across) : (j + 0.5) * across,
                          0, (i + 0.5) * along - grid.parallel_extent}});
  locate(centres, scale);
  for (std::size_t k = 0; k < sites.size(); ++k)
    volumes[k] =
        Constants::pi * along * across * (per_mu > 0 ? per_mu : 2 * centres[sites[k].index][0]);
  located_grid = key;
}

double HostTransfer::value_at(const Site &site, const std::span<const double> nodes) const
{
  double sum = 0;
  for (std::size_t j = site.begin; j < site.end; ++j)
    sum += basis[j].value * nodes[basis[j].unknown];
  return sum;
}

void HostTransfer::add(const std::span<double> values, std::vector<double> increments,
                       const std::span<const double> change, const double scale) const
{
  const double cube = std::pow(unit * scale, 3);
  const auto monomials = [&](const std::size_t k) -> const Monomials & {
    return sites[k].monomials;
  };
  for (std::size_t k = 0; k < sites.size(); ++k)
    increments[k] *= volumes[k];
  match(
      increments,
      sum_moments(
          change.size(), [&](const std::size_t i) { return cube * change[i]; },
          [&](const std::size_t i) { return node_integrals[i]; }),
      [&](const std::size_t k) {
        return volumes[k] * std::abs(values[sites[k].index]) + std::abs(increments[k]);
      },
      monomials, monomials);
  for (std::size_t k = 0; k < sites.size(); ++k)
    values[sites[k].index] += increments[k] / volumes[k];
}

void HostTransfer::from_grid(const std::span<double> nodes, const std::span<const double> values,
                             const UniformGrid &grid, const double scale)
{
  locate(grid, scale);
  require_sizes(nodes.size(), values.size(), std::size_t{1} * grid.n_parallel * grid.n_across);
  const double s = unit * scale;
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const Monomials &x = node_monomials[n];
    const double r_square = s * s * x[Monomials::r_square] * (1 + relativity * x.energy() / 2);
    const double across =
        grid.magnetic_field > 0 ? mass * r_square / (2 * grid.magnetic_field) : std::sqrt(r_square);
    const Stencil rows(across / grid.across_extent * grid.n_across, grid.n_across);
    const Stencil columns((s * x[Monomials::linear(2)] / grid.parallel_extent + 1) / 2 *
                              grid.n_parallel,
                          grid.n_parallel);
    nodes[n] = 0;
    for (int k = 0; k < 16; ++k)
      nodes[n] += rows.weights[k / 4] * columns.weights[k % 4] *
                  values[(rows.first + k / 4) * grid.n_parallel + columns.first + k % 4];
  }
  match(
      nodes,
      sum_moments(
          sites.size(),
          [&](const std::size_t k) { return volumes[k] * values[sites[k].index] / (s * s * s); },
          [&](const std::size_t k) { return sites[k].monomials; }),
      [&](const std::size_t i) { return std::abs(nodes[i]); },
      [&](const std::size_t i) -> const Monomials & { return node_monomials[i]; },
      [&](const std::size_t i) -> const Monomials & { return node_integrals[i]; });
}

void HostTransfer::add_to_grid(const std::span<double> values, const std::span<const double> change,
                               const UniformGrid &grid, const double scale)
{
  locate(grid, scale);
  require_sizes(change.size(), values.size(), std::size_t{1} * grid.n_parallel * grid.n_across);
  std::vector<double> increments;
  for (const Site &site : sites)
    increments.push_back(value_at(site, change));
  add(values, increments, change, scale);
}

void HostTransfer::from_particles(const std::span<double> nodes,
                                  const std::span<const Velocity> velocities,
                                  const std::span<const double> weights, const double scale)
{
  require_sizes(nodes.size(), weights.size(), velocities.size());
  locate(velocities, scale);
  std::ranges::fill(nodes, 0);
  const double cube = std::pow(unit * scale, 3);
  for (const Site &site : sites)
    for (std::size_t j = site.begin; j < site.end; ++j)
      nodes[basis[j].unknown] += basis[j].value * weights[site.index] / cube;
}

// A weight changes as f does around it, but hardly where f is lost in the noise.
void HostTransfer::add_to_particles(const std::span<double> weights,
                                    const std::span<const Velocity> velocities,
                                    const std::span<const double> f,
                                    const std::span<const double> change, const double scale)
{
  require_sizes(f.size(), weights.size(), velocities.size());
  require_sizes(change.size(), weights.size(), velocities.size());
  locate(velocities, scale);
  const double noise = 1e-3 * std::ranges::max(f) + std::numeric_limits<double>::min();
  std::vector<double> increments;
  for (const Site &site : sites) {
    const double level = value_at(site, f) / noise;
    increments.push_back(weights[site.index] * value_at(site, change) / noise * level /
                         (1 + level * level));
  }
  add(weights, increments, change, scale);
}
} // namespace Landau
