#include <landau/physics/constants.h>
#include <landau/simulation/survey.h>

#include <array>

namespace Landau
{
namespace
{
constexpr double inner_part = 0.9;

/// The space holds 1, z, z² and r², so M times their nodal values gives the moments' weights.
std::vector<Survey::Weights> make_weights(BatchOperator &batch_operator)
{
  const Plasma &plasma = batch_operator.plasma();
  const int n = plasma.n_unknowns();
  std::array<std::vector<double>, 4> monomials;
  std::vector<bool> is_edge;
  for (int a = 0; a < plasma.n_species(); ++a) {
    const std::vector<double> x = plasma.mesh_of(a).node_coordinates();
    const double radius = inner_radius(plasma.mesh_of(a));
    for (std::size_t i = 0; i < x.size(); i += 2) {
      const double r = x[i], z = x[i + 1];
      monomials[0].push_back(1);
      monomials[1].push_back(z);
      monomials[2].push_back(z * z);
      monomials[3].push_back(r * r);
      is_edge.push_back(std::max(r, std::abs(z)) > inner_part * radius);
    }
  }

  const auto src = allocate<double **>("Landau::Survey::monomials", 4, n);
  const auto dst = allocate<double **>("Landau::Survey::products", 4, n);
  for (std::size_t k = 0; k < 4; ++k)
    copy_to_device(src.data() + k * n, monomials[k].data(), n);
  batch_operator.apply_mass(dst, src);
  const std::vector<double> w = to_host(dst);

  std::vector<Survey::Weights> weights(n);
  for (int i = 0; i < n; ++i) {
    const double square = std::abs(w[i]) * (monomials[2][i] + monomials[3][i]);
    weights[i] = {w[i],           w[n + i], w[2 * n + i],
                  w[3 * n + i],   square,   is_edge[i] ? square : 0,
                  monomials[1][i]};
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
          .drift = state.drift,
          .parallel_variance = parallel,
          .perpendicular_variance = perpendicular,
          .peak_position = state.drift,
          .peak_width = std::cbrt(std::sqrt(parallel) * perpendicular)};
}

double inner_radius(const MeshTables &mesh)
{
  double r_max = 0, z_min = 0, z_max = 0;
  for (std::size_t i = 0; i < mesh.cell_origins.size(); i += 2) {
    r_max = std::max(r_max, mesh.cell_origins[i] + mesh.cell_sizes[i]);
    z_min = std::min(z_min, mesh.cell_origins[i + 1]);
    z_max = std::max(z_max, mesh.cell_origins[i + 1] + mesh.cell_sizes[i + 1]);
  }
  return std::min({r_max, -z_min, z_max});
}

Survey::Survey(BatchOperator &batch_operator)
    : weights(to_device("Landau::Survey::weights", make_weights(batch_operator)))
{
  const Plasma &plasma = batch_operator.plasma();
  std::vector<SpeciesData> data(plasma.n_species());
  for (int a = 0; a < plasma.n_species(); ++a) {
    const int grid = plasma.species[a].grid;
    data[a] = {plasma.first_unknown(a), plasma.first_unknown(a + 1), grid, plasma.grids[grid].unit,
               inner_radius(plasma.mesh_of(a))};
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
        double absolute = 0, excess = 0, peak = 0, peak_position = 0;
        for (int i = data.begin; i < data.end; ++i) {
          const Weights w = all_weights(i);
          const double f = batch.f(vertex, i);
          sum.one += w.one * f;
          sum.z += w.z * f;
          sum.z_squared += w.z_squared * f;
          sum.r_squared += w.r_squared * f;
          sum.lumped_square += w.lumped_square * std::abs(f);
          sum.edge_square += w.edge_square * std::abs(f);
          absolute += std::abs(w.one * f);
          excess += std::abs(w.one) * (std::abs(f) - f);
          if (f > peak) {
            peak = f;
            peak_position = w.position;
          }
        }

        const int level = batch.level.size() > 0 ? batch.level(vertex, data.grid) : 0;
        const double s =
            data.unit * (batch.scale.size() > 0 ? batch.scale(vertex) : 1) * level_ratio(level);
        const double centre = sum.z / sum.one;
        result(vertex,
               index % n_species) = {sum.one,
                                     s * centre,
                                     s * s * (sum.z_squared / sum.one - centre * centre),
                                     s * s * sum.r_squared / (2 * sum.one),
                                     s * data.mesh_radius,
                                     s * peak_position,
                                     s * std::cbrt(sum.one / peak) / std::sqrt(2 * Constants::pi),
                                     sum.edge_square / sum.lumped_square,
                                     excess / (2 * absolute)};
      });
}
} // namespace Landau
