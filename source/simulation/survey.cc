#include <landau/physics/relativity.h>
#include <landau/simulation/survey.h>

#include <algorithm>

namespace Landau
{
namespace
{
constexpr double inner_part = 0.9;
constexpr int n_shells = 16;
constexpr double tail_share = 1e-3;

/// The space holds the monomials, so M times their nodal values gives the moments' weights.
std::vector<Survey::Weights> make_weights(BatchOperator &batch_operator)
{
  const Plasma &plasma = batch_operator.plasma();
  const std::size_t n = plasma.n_unknowns(), dim = plasma.dimension();
  std::vector<Monomials> nodes;
  std::vector<double> distances;
  for (int a = 0; a < plasma.n_species(); ++a) {
    const std::vector<double> x = plasma.mesh_of(a).node_coordinates();
    const double radius = inner_radius(plasma.mesh_of(a));
    for (std::size_t i = 0; i < x.size(); i += dim) {
      const Velocity v = to_velocity(dim, &x[i]);
      nodes.push_back(
          Monomials::at(dim, v, plasma.relativity(plasma.grids[plasma.species[a].grid].unit)));
      distances.push_back(std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}) / radius);
    }
  }

  std::vector<double> values(Monomials::count * n);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = nodes[k % n][k / n];
  const auto src = allocate<double **>("Landau::Survey::monomials", Monomials::count, n);
  const auto dst = allocate<double **>("Landau::Survey::products", Monomials::count, n);
  copy_to_device(src.data(), values.data(), values.size());
  batch_operator.apply_mass(dst, src);
  values = to_host(dst);

  std::vector<Survey::Weights> weights(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double square =
        std::abs(values[i]) * (nodes[i][Monomials::z_square] + nodes[i][Monomials::r_square]);
    weights[i] = {{},
                  square,
                  distances[i] > inner_part ? square : 0,
                  nodes[i].linear_part(),
                  std::min(static_cast<int>(n_shells * distances[i] * (1 - 1e-12)), n_shells - 1)};
    for (int k = 0; k < Monomials::count; ++k)
      weights[i].moments.values[k] = values[k * n + i];
  }
  return weights;
}
} // namespace

std::vector<Footprint> footprints_of(const Footprints &footprints, const int vertex)
{
  std::vector<Footprint> row(footprints.extent(1));
  copy_to_host(row.data(), footprints.data() + vertex * row.size(), row.size());
  return row;
}

Footprint make_footprint(const BiMaxwellian &state, const double mass)
{
  const double per_mass = Constants::electron_volt / mass;
  const double parallel = state.parallel_temperature * per_mass;
  const double perpendicular = state.perpendicular_temperature * per_mass;
  return {.density = state.density,
          .drift = state.mean_velocity(),
          .parallel_variance = parallel,
          .perpendicular_variance = perpendicular,
          .peak_position = state.mean_velocity(),
          .peak_width = std::cbrt(std::sqrt(parallel) * perpendicular)};
}

double inner_radius(const MeshTables &mesh)
{
  double radius = std::numeric_limits<double>::max();
  for (int d = 0; d < mesh.dim; ++d) {
    double low = 0, high = 0;
    for (std::size_t i = d; i < mesh.cell_origins.size(); i += mesh.dim) {
      low = std::min(low, mesh.cell_origins[i]);
      high = std::max(high, mesh.cell_origins[i] + mesh.cell_sizes[i]);
    }
    const bool is_radial = mesh.dim == 2 && d == 0;
    radius = std::min({radius, high, is_radial ? high : -low});
  }
  return radius;
}

Survey::Survey(BatchOperator &batch_operator)
    : weights(to_device("Landau::Survey::weights", make_weights(batch_operator)))
{
  const Plasma &plasma = batch_operator.plasma();
  std::vector<SpeciesData> data(plasma.n_species());
  for (int a = 0; a < plasma.n_species(); ++a) {
    const int grid = plasma.species[a].grid;
    data[a] = {plasma.first_unknown(a),
               plasma.first_unknown(a + 1),
               grid,
               plasma.grids[grid].unit,
               inner_radius(plasma.mesh_of(a)),
               plasma.species[a].mass,
               plasma.relativity(plasma.grids[grid].unit)};
  }
  species = to_device("Landau::Survey::species", data);
}

void Survey::measure(Footprints &footprints, const Batch &batch) const
{
  const int n_species = static_cast<int>(species.size());
  if (footprints.extent(0) != batch.f.extent(0) || footprints.extent(1) != species.size())
    footprints =
        allocate<Footprint **>("Landau::Survey::footprints", batch.n_vertices(), n_species);

  const Footprints result = footprints;
  const auto all_weights = weights;
  const auto all_species = species;
  for_each_index(
      "Landau::Survey::measure", batch.n_vertices() * n_species, KOKKOS_LAMBDA(const int index) {
        const int vertex = index / n_species;
        const SpeciesData data = all_species(index % n_species);
        Weights sum{};
        double absolute = 0, excess = 0, peak = 0, shells[n_shells] = {};
        int peak_node = data.begin;
        for (int i = data.begin; i < data.end; ++i) {
          const Weights &w = all_weights(i);
          const double f = batch.f(vertex, i);
          for (int k = 0; k < Monomials::count; ++k)
            sum.moments.values[k] += w.moments[k] * f;
          shells[w.shell] += (w.moments[Monomials::z_square] + w.moments[Monomials::r_square]) * f;
          sum.lumped_square += w.lumped_square * std::abs(f);
          sum.edge_square += w.edge_square * std::abs(f);
          absolute += std::abs(w.moments[Monomials::one] * f);
          excess += std::abs(w.moments[Monomials::one]) * (std::abs(f) - f);
          if (f > peak) {
            peak = f;
            peak_node = i;
          }
        }

        int shell = n_shells - 1;
        for (double tail = shells[shell]; shell > 0 && tail < tail_share * sum.lumped_square;)
          tail += shells[--shell];

        const int level = batch.level.size() > 0 ? batch.level(vertex, data.grid) : 0;
        const double s =
            data.unit * (batch.scale.size() > 0 ? batch.scale(vertex) : 1) * level_ratio(level);
        const double n = sum.moments[Monomials::one];
        if (absolute == 0) {
          result(vertex, index % n_species) = {};
          return;
        }
        const Spread spread = spread_of(sum.moments, data.relativity);
        result(vertex, index % n_species) = {n,
                                             s * spread.drift,
                                             s * s * spread.parallel,
                                             s * s * spread.perpendicular,
                                             s * data.mesh_radius,
                                             s * all_weights(peak_node).position,
                                             s * std::cbrt(n / peak) / std::sqrt(2 * Constants::pi),
                                             sum.edge_square / sum.lumped_square,
                                             excess / (2 * absolute),
                                             s * data.mesh_radius * (shell + 1) / n_shells,
                                             Totals::of(sum.moments, data.mass, s)};
      });
}
} // namespace Landau
