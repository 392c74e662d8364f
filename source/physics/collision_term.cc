#include <landau/base/pack_team.h>
#include <landau/physics/collision_term.h>

namespace Landau
{
namespace
{
/// The sets of weights of the balance: those of D and K, that of K over σ_b², and that times each
/// component of u_b, from z to x.
constexpr int n_balance_sets = 6;

int first_species_on(const int grid, const Discretization &discretization)
{
  int a = 0;
  while (discretization.species[a].grid != grid)
    ++a;
  return a;
}

/// Sets of weighted sums over the species of each grid. In set k, species b has the weight in row k
/// n_species + b. A grid's sum starts at #spacing times the row of its first species.
struct GridSums
{
  Vector of(const int set, const int grid) const
  {
    return sums.from(spacing *
                     (set * discretization.blocks.n_rows +
                      discretization.species[first_species_on(grid, discretization)].first_row));
  }

  /// The sum of @p set as a function of the grid.
  auto operator[](const int set) const
  {
    return [*this, set](const int grid) -> ConstVector { return of(set, grid); };
  }

  const Discretization &discretization;
  Vector sums;
  int spacing;
};

template <int n_sets>
GridSums sum_over_grids(Workspace<double> &storage, const Discretization &discretization,
                        const ConstVector weights, const ConstVector f, const Columns &columns,
                        const int spacing)
{
  const int n_rows = spacing * discretization.blocks.n_rows;
  const Vector sums = storage.rows(n_sets * n_rows, columns);
  const Discretization::Data data = discretization.data;
  for_each_pack<8, 4>(
      "Landau::CollisionTerm::sum_over_grids", columns, discretization.plasma.n_grids(),
      KOKKOS_LAMBDA(const PackTeam &team) {
        Lanes<double> sum = {};
        for (int b = 0; b < data.n_species; ++b) {
          const SpeciesLayout &species = data.species[b];
          if (species.grid != team.task)
            continue;
          const bool is_first = sum.data == nullptr;
          if (is_first)
            sum = team.lanes(sums).from(spacing * species.first_row);
          Pack weight[n_sets];
          for (int k = 0; k < n_sets; ++k)
            weight[k] = team.lanes(weights)[k * data.n_species + b];
          const Lanes<const double> values = team.lanes(f).from(species.first_row);
          team.for_each(0, species.n_rows, [&](const int i) {
            const Pack value = values[i];
            for (int k = 0; k < n_sets; ++k)
              sum.set(k * n_rows + i,
                      is_first ? weight[k] * value : sum[k * n_rows + i] + weight[k] * value);
          });
        }
      });
  return {discretization, sums, spacing};
}

/// Rows [set][species b] for the balance of species @p a, in its coordinates.
void compute_balance_weights(const Vector dst, const ConstVector weights, const int a,
                             const Discretization::Data &data, const Tile &tile)
{
  for_each_pack<1>(
      "Landau::CollisionTerm::compute_balance_weights", tile.columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int b = team.task, n = data.n_species;
        const Lanes<const double> scales = team.lanes(tile.scales);
        const Lanes<const double> state = team.lanes(tile.thermal).from(Thermal::n_rows * b);
        const Pack ratio = scales[data.species[b].grid] / scales[data.species[a].grid];
        const Pack drag = team.lanes(weights)[n + b];
        const Pack slope = drag / (ratio * ratio * state[Thermal::parallel_variance]);
        team.lanes(dst).set(b, team.lanes(weights)[b]);
        team.lanes(dst).set(n + b, drag);
        team.lanes(dst).set(2 * n + b, slope);
        for (int k = 0; k < 3; ++k)
          team.lanes(dst).set((3 + k) * n + b, slope * ratio * state[Thermal::drift + 2 - k]);
      });
}

/// The factors (c0, c1, u_z, u_y, u_x), as weights for each vertex or as constants.
struct BalanceShare
{
  static constexpr int size = n_balance_sets - 1;
  ConstVector rows[size];
  double constants[size];
};

/// With the share of a diffusion integral I: D += c0 I and K += I (c1 x − u).
template <int dim>
void add_balance_share(const Vector diffusion, const Vector drag, const ConstVector integral,
                       const BalanceShare &share, const Velocity *velocities, const int n_points,
                       const Columns &columns, const bool add_diffusion)
{
  for_each_pack<8, dim == 2 ? 4 : 2>(
      "Landau::CollisionTerm::add_balance_share", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const auto c = make_tensor<BalanceShare::size>([&](const int k) {
          return share.rows[k] ? team.lanes(share.rows[k])[0] : broadcast(share.constants[k]);
        });
        team.for_each(0, n_points, [&](const int q) {
          constexpr int n = n_symmetric(dim);
          const Lanes<double> d = team.lanes(diffusion).from(n * q),
                              k = team.lanes(drag).from(dim * q);
          // All loads come before the first store.
          const auto in =
              make_tensor<n>([&](const int i) { return team.lanes(integral)[n * q + i]; });
          const auto new_d = make_tensor<n>(
              [&](const int i) { return (add_diffusion ? d[i] : Pack{}) + c[0] * in[i]; });
          const auto new_k = make_tensor<dim>([&](const int i) {
            return k[i] + sum_of<dim>([&](const int j) {
                     return in[symmetric_index(dim, i, j)] *
                            (c[1] * velocities[q][axis_of(dim, j)] - c[4 - axis_of(dim, j)]);
                   });
          });
          LANDAU_UNROLL
          for (int i = 0; i < n; ++i)
            d.set(i, new_d[i]);
          LANDAU_UNROLL
          for (int i = 0; i < dim; ++i)
            k.set(i, new_k[i]);
        });
      });
}
} // namespace

void CollisionTerm::begin_step(const Tile &tile)
{
  tile_integrals.reinit(tile);
  const Discretization::Data data = discretization.data;
  const int n = data.n_species;
  const Vector factor_rows = factors = strengths.rows(2 * n + 2 * n * n, tile.columns);
  const double excess = discretization.plasma.kernel_exponent + 3,
               speed = discretization.plasma.reference_speed;
  const Vector weight_rows = weights = factors.from(2 * n);
  for_each_pack<1>(
      "Landau::CollisionTerm::compute_strengths", tile.columns, n,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int a = team.task;
        const SpeciesLayout &species = data.species[a];
        // Landau's U scales as 1/s, and two derivatives give 1/s².
        const Pack s = team.lanes(tile.scales)[species.grid];
        Pack drag = Constants::coulomb_strength * species.charge * species.charge / species.mass /
                    (s * s * s);
        if (excess != 0)
          drag *= map_lanes(s / speed, [&](const double x) { return std::pow(x, excess); });
        team.lanes(factor_rows).set(2 * a, drag / species.mass);
        team.lanes(factor_rows).set(2 * a + 1, drag);
        for (int b = 0; b < n; ++b) {
          const SpeciesLayout &other = data.species[b];
          const Pack weight =
              other.charge * other.charge * team.lanes(tile.coulomb_logarithms)[a * n + b];
          team.lanes(weight_rows).set(2 * a * n + b, weight);
          team.lanes(weight_rows).set((2 * a + 1) * n + b, weight / other.mass);
        }
      });
}

void CollisionTerm::integrate_all(const Vector integrals, const ConstVector f,
                                  const Columns &columns, const IntegralSum::Mode &mode)
{
  // A CPU splits the sums into mirrored classes, which copies them anyway.
  const int n_grids = discretization.plasma.n_grids(),
            spacing = on_gpu && n_grids <= 3 ? n_grids : 1;
  GridSums sums = {discretization, {}, spacing};
  for (const int a : discretization.integral_owners) {
    if (!sums.sums || !discretization.plasma.coulomb_logarithm)
      sums.sums = sum_over_grids<2>(sources, discretization,
                                    weights.from(2 * a * discretization.data.n_species), f, columns,
                                    spacing)
                      .sums;
    const SpeciesLayout &target = discretization.species[a];
    const Vector diffusion = integrals.from(target.first_integral);
    const Vector drag = diffusion.from(n_symmetric(discretization.data.dim) * target.n_points);
    const auto request = [&](const Vector dst, const int set) {
      return TileIntegrals::Request{dst, sums[set], sums.of(set, target.grid),
                                    spacing * target.n_rows};
    };
    tile_integrals.integrate({request(diffusion, 0), request(drag, 1)}, target, columns, mode);
  }
}

void CollisionTerm::add_coefficients(Coefficients &sum, const Tile &tile, const ConstVector f,
                                     const Precision precision)
{
  integrate_all(sum.integrals(factors), f, tile.columns, {precision});
}

void CollisionTerm::follow_iterate(Coefficients &sum, const Tile &tile, const ConstVector f,
                                   const Precision precision)
{
  if (!Gemm::rounding_pays)
    return add_coefficients(sum, tile, f);
  const int n_rows = discretization.blocks.n_rows;
  const Vector last = iterates.rows(2 * n_rows, tile.columns), change = last.from(n_rows);
  const bool adds = precision == Precision::single;
  for_each_pack(
      "Landau::CollisionTerm::follow_iterate", tile.columns, 1,
      KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_rows, [&](const int i) {
          const Pack value = team.lanes(f)[i];
          team.lanes(change).set(i, adds ? value - team.lanes(last)[i] : value);
          team.lanes(last).set(i, value);
        });
      });
  integrate_all(sum.integrals(factors), change, tile.columns, {precision, adds});
}

// Since U (v − v') = 0, the K with the exact gradient is −Σ_b D_b (x − u_b)/σ_b², which takes only
// tables of D: one product for a grid with one species, and three or five for all grids with
// several.
void CollisionTerm::add_balance_coefficients(Coefficients &sum, const Tile &tile,
                                             const ConstVector maxwellians)
{
  const Vector integrals = sum.integrals(factors);
  const int dim = discretization.data.dim, n = discretization.data.n_species,
            n_grids = discretization.plasma.n_grids();
  std::vector<bool> is_shared(n_grids);
  for (int b = 0; b < n; ++b)
    if (const int grid = discretization.species[b].grid; b > first_species_on(grid, discretization))
      is_shared[grid] = true;
  for (const int a : discretization.integral_owners) {
    const SpeciesLayout &target = discretization.species[a];
    const Vector diffusion = integrals.from(target.first_integral);
    const Vector drag = diffusion.from(n_symmetric(dim) * target.n_points);
    const Vector shares =
        balance_work.rows(n_balance_sets * n + n_symmetric(dim) * target.n_points, tile.columns);
    const Vector part = shares.from(n_balance_sets * n);
    compute_balance_weights(shares, weights.from(2 * a * n), a, discretization.data, tile);
    const GridSums sums =
        (dim == 2 ? sum_over_grids<4> : sum_over_grids<6>)(sources, discretization, shares,
                                                           maxwellians, tile.columns, 1);

    tile_integrals.integrate({{{}, {drag, sums[1]}}}, target, tile.columns);
    bool is_started = false;
    const auto add_share = [&](const auto &values, const BalanceShare &share) {
      tile_integrals.integrate({{{part, values}, {}}}, target, tile.columns);
      (dim == 2 ? add_balance_share<2>
                : add_balance_share<3>)(diffusion, drag, part, share,
                                        discretization.data.velocities + target.first_point,
                                        target.n_points, tile.columns,
                                        std::exchange(is_started, true));
    };
    const auto set_of = [](const int factor) { return factor == 0 ? 0 : factor + 1; };
    for (int b = 0; b < n; ++b)
      if (const SpeciesLayout &source = discretization.species[b]; !is_shared[source.grid]) {
        BalanceShare share = {};
        for (int k = 0; k < BalanceShare::size; ++k)
          share.rows[k] = shares.from(set_of(k) * n + b);
        add_share(
            [&](const int grid) {
              return grid == source.grid ? maxwellians.from(source.first_row) : ConstVector();
            },
            share);
      }
    for (int k = 0; n > n_grids && k < BalanceShare::size - first_drift_axis(dim); ++k) {
      BalanceShare share = {};
      share.constants[k] = 1;
      add_share(
          [&](const int grid) { return is_shared[grid] ? sums[set_of(k)](grid) : ConstVector(); },
          share);
    }
  }
}
} // namespace Landau
