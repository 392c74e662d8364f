#include <landau/base/error.h>
#include <landau/base/shared_cache.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/physics/runaways.h>
#include <landau/physics/term.h>
#include <landau/physics/terms.h>

namespace Landau
{
namespace
{
/// Turns particles at points into the values at the Gauss points that have the same weak form.
class Deposit
{
public:
  explicit Deposit(const GridQuadrature &grid)
      : values(grid.n_points()), grid(grid), gauss(gauss_rule(grid.mesh.degree + 1).points)
  {
  }

  /// Particles outside the mesh are dropped.
  void add(const Velocity &v, const double count)
  {
    const MeshTables &mesh = grid.mesh;
    const int n = mesh.degree + 1, n_local = mesh.dofs_per_cell();
    const auto local = mesh.find_cell(cell, {v[0], v[axis_of(mesh.dim, 1)], v[2]});
    if (!local)
      return;
    for (int q = 0; q < n_local; ++q) {
      double share = count / grid.points[cell * n_local + q].weight;
      for (int d = 0; d < mesh.dim; ++d)
        share *= lagrange_value(gauss, q / power(n, d) % n, (*local)[d]);
      values[cell * n_local + q] += share;
    }
    total += count;
  }

  std::vector<double> values;
  double total = 0;

private:
  const GridQuadrature &grid;
  std::vector<double> gauss;
  int cell = 0;
};

/// Secondaries of kinetic energy k mc² are born on the parabola p_z = ±k, p_⊥² = 2k, and those
/// above k count 1/k.
Deposit deposit_secondaries(const GridQuadrature &grid, const double c, const double least,
                            const double sign)
{
  constexpr double ratio = 1.002;
  const int n_angles = grid.mesh.dim == 2 ? 1 : 48;
  Deposit deposit(grid);
  for (int i = 0; i < n_angles; ++i) {
    const double angle = grid.mesh.dim == 2 ? 0 : 2 * Constants::pi * (i + 0.5) / n_angles;
    for (int j = 0; c * least * std::pow(ratio, j) < grid.extent; ++j) {
      const double low = least * std::pow(ratio, j), k = low * std::sqrt(ratio),
                   r = c * std::sqrt(2 * k);
      deposit.add({{r * std::cos(angle), r * std::sin(angle), sign * c * k}},
                  (1 - 1 / ratio) / (low * n_angles));
    }
  }
  return deposit;
}
} // namespace

/// The rate above k is n_r/(2 τ lnΛ k), with τ = m c/(e E_c). All electrons give the particles for
/// it.
class AvalancheTerm : public Term
{
public:
  AvalancheTerm(const int electrons, const double least_energy)
      : electrons(electrons), least_energy(least_energy)
  {
  }

  bool is_reentrant() const override { return true; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override
  {
    const int a = electrons;
    const SpeciesLayout layout = discretization.species.at(a);
    const GridQuadrature &grid = discretization.quadrature_of_grid(layout.grid);
    const double *all_shapes = shapes
                                   .get({grid.mesh.cell_origins, grid.mesh.cell_sizes,
                                         grid.mesh.degree, layout.relativity},
                                        [&] { return find_shapes(grid, layout); })
                                   ->data();
    const Discretization::Data data = discretization.data;
    const Pointwise place(data.dim);
    const Vector rows = sum.pointwise().from(place.n_rows * layout.first_point);

    const double per_pair = Constants::coulomb_strength /
                            (layout.mass * layout.mass * std::pow(Constants::speed_of_light, 3));
    for_each_index(
        "Landau::AvalancheTerm::add", tile.columns.count, KOKKOS_LAMBDA(const int vertex) {
          const double rate = per_pair * std::fmax(runaway_density(data, tile, a, vertex), 0.);
          const double density = tile.population(data, a, vertex).density;
          const double *shape =
              all_shapes + (layout.charge * tile.field(vertex)[2] < 0 ? layout.n_points + 1 : 0);
          for (int q = 0; q < layout.n_points; ++q) {
            rows(place.n_rows * q + place.source, vertex) += rate * density * shape[q];
            rows(place.n_rows * q + place.loss, vertex) += rate * shape[layout.n_points];
          }
        });
  }

private:
  std::unique_ptr<DeviceView<double *>> find_shapes(const GridQuadrature &grid,
                                                    const SpeciesLayout &layout) const
  {
    require(layout.relativity > 0, "The avalanche source needs a relativistic plasma.");
    const double rest_energy =
        layout.mass * std::pow(Constants::speed_of_light, 2) / Constants::electron_volt;
    std::vector<double> values;
    for (const double sign : {1, -1}) {
      const Deposit deposit = deposit_secondaries(grid, 1 / std::sqrt(layout.relativity),
                                                  least_energy / rest_energy, sign);
      values.insert(values.end(), deposit.values.begin(), deposit.values.end());
      values.push_back(deposit.total);
    }
    return std::make_unique<DeviceView<double *>>(
        to_device("Landau::AvalancheTerm::shapes", values));
  }

  int electrons;
  double least_energy;
  /// For each grid, with a force along z and one against it: the values at the points, then their
  /// integral.
  SharedCache<std::tuple<std::vector<double>, std::vector<double>, int, double>,
              DeviceView<double *>>
      shapes;
};

std::shared_ptr<Term> make_avalanche(const int electrons, const double least_energy)
{
  require(least_energy > 0, "The least energy of knock-on electrons is ", least_energy,
          " eV; it must be positive.");
  return std::make_shared<AvalancheTerm>(electrons, least_energy);
}
} // namespace Landau
