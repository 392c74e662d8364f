#include <landau/base/error.h>
#include <landau/base/pack_team.h>
#include <landau/physics/collision_table.h>
#include <landau/physics/collision_term.h>
#include <landau/physics/tree_sum.h>

namespace Landau
{
namespace
{
/// 512 MiB.
constexpr double max_table_entries = 1 << 26;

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

/// Sets of weighted sums over the species of each grid. In set k, a grid's sum has the rows of its
/// first species, and species b has the weight in row k n_species + b.
struct GridSums
{
  /// The sum of @p set as a function of the grid.
  auto operator[](const int set) const
  {
    return [*this, set](const int grid) -> ConstVector {
      return sums.from(set * discretization.blocks.n_rows +
                       discretization.species[first_species_on(grid, discretization)].first_row);
    };
  }

  const Discretization &discretization;
  Vector sums;
};

template <int n_sets>
GridSums sum_over_grids(Workspace<double> &storage, const Discretization &discretization,
                        const ConstVector weights, const ConstVector f, const Columns &columns)
{
  const int n_rows = discretization.blocks.n_rows;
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
            sum = team.lanes(sums).from(species.first_row);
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
  return {discretization, sums};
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

std::unique_ptr<CollisionIntegral>
CollisionTerm::make_integral(const Plasma &plasma, const GridQuadrature &target,
                             const GridQuadrature &source, const double ratio,
                             const NearField near_field, const double relativity)
{
  const int dim = plasma.dimension();
  const bool use_mirrors = CollisionTable::mirrors_pay(dim);
  if (CollisionTable::n_entries(target, source, use_mirrors) <= max_table_entries)
    return std::make_unique<CollisionTable>(
        GridPair(target, source, ratio, near_field, plasma.kernel_exponent, 0, relativity),
        use_mirrors);
  require(relativity == 0, "Relativistic collisions need tables, and the one between grids of ",
          target.mesh.n_cells(), " and ", source.mesh.n_cells(),
          " cells would exceed 512 MiB. Use fewer cells, or test-particle collisions.");

  const double tolerance = plasma.sum_tolerance.value_or(plasma.corrections ? 1e-6 : 1e-8);
  if (tolerance > 0 && !skeleton)
    skeleton.emplace(Interaction(dim, plasma.kernel_exponent), tolerance);
  return std::make_unique<TreeSum>(
      GridPair(target, source, ratio, near_field, plasma.kernel_exponent, tolerance),
      skeleton ? &*skeleton : nullptr, plasma.work_share);
}

void CollisionTerm::select_integrals(const Discretization &discretization,
                                     const std::span<const int> levels)
{
  const Plasma &plasma = discretization.plasma;
  selected.assign(plasma.n_grids(), {});
  for (int t = 0; t < plasma.n_grids(); ++t)
    for (int s = 0; s < plasma.n_grids(); ++s) {
      const double relativity = plasma.relativity(plasma.grids[t].unit);
      // The self term needs a homogeneous kernel.
      const NearField near_field = !plasma.corrections         ? NearField::skip
                                   : s == t && relativity == 0 ? NearField::self_term
                                                               : NearField::smoothing;
      const double ratio =
          plasma.grids[s].unit / plasma.grids[t].unit *
          std::exp2(static_cast<double>(levels[s] - levels[t]) / levels_per_octave);
      std::unique_ptr<CollisionIntegral> &entry =
          cache[{discretization.mesh_of_grid[t], discretization.mesh_of_grid[s], near_field, ratio,
                 relativity}];
      if (!entry)
        entry = make_integral(plasma, discretization.quadrature_of_grid(t),
                              discretization.quadrature_of_grid(s), ratio, near_field, relativity);
      selected[t].push_back(entry.get());
    }
}

void CollisionTerm::begin_step(const Discretization &discretization, const Tile &tile)
{
  select_integrals(discretization, tile.levels);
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

void CollisionTerm::integrate(const PerPart<Request> &requests,
                              const Discretization &discretization, const SpeciesLayout &target,
                              const Columns &columns, const IntegralSum::Mode &mode)
{
  int n_source_rows = 0;
  for (const VelocityGrid &grid : discretization.plasma.grids)
    n_source_rows += grid.mesh.n_dofs;
  for (const int part : {diffusion_part, drag_part})
    if (requests[part].dst)
      integral_sums[part].start(requests[part].dst,
                                n_components(discretization.data.dim, part) * target.n_points,
                                n_source_rows, columns, mode);
  for (int grid = 0; grid < discretization.plasma.n_grids(); ++grid) {
    const auto values = [&](const int part) {
      return requests[part].dst ? requests[part].values(grid) : ConstVector();
    };
    if (values(diffusion_part) || values(drag_part))
      selected[target.grid][grid]->add_to(integral_sums,
                                          {values(diffusion_part), values(drag_part)});
  }
  for (const int part : {diffusion_part, drag_part})
    if (requests[part].dst)
      integral_sums[part].finish();
}

void CollisionTerm::integrate_all(const Vector integrals, const Discretization &discretization,
                                  const ConstVector f, const Columns &columns,
                                  const IntegralSum::Mode &mode)
{
  GridSums sums = {discretization, {}};
  for (const int a : discretization.integral_owners) {
    if (!sums.sums || !discretization.plasma.coulomb_logarithm)
      sums.sums = sum_over_grids<2>(sources, discretization,
                                    weights.from(2 * a * discretization.data.n_species), f, columns)
                      .sums;
    const SpeciesLayout &target = discretization.species[a];
    const Vector diffusion = integrals.from(target.first_integral);
    const Vector drag = diffusion.from(n_symmetric(discretization.data.dim) * target.n_points);
    integrate({{{diffusion, sums[0]}, {drag, sums[1]}}}, discretization, target, columns, mode);
  }
}

void CollisionTerm::add_coefficients(Coefficients &sum, const Discretization &discretization,
                                     const Tile &tile, const ConstVector f,
                                     const Precision precision)
{
  integrate_all(sum.integrals(factors), discretization, f, tile.columns, {precision});
}

void CollisionTerm::follow_iterate(Coefficients &sum, const Discretization &discretization,
                                   const Tile &tile, const ConstVector f, const Precision precision)
{
  if (!Gemm::rounding_pays)
    return add_coefficients(sum, discretization, tile, f);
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
  integrate_all(sum.integrals(factors), discretization, change, tile.columns, {precision, adds});
}

// Since U (v − v') = 0, the K with the exact gradient is −Σ_b D_b (x − u_b)/σ_b², which takes only
// tables of D: one product for a grid with one species, and three or five for all grids with
// several.
void CollisionTerm::add_balance_coefficients(Coefficients &sum,
                                             const Discretization &discretization, const Tile &tile,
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
                                                           maxwellians, tile.columns);

    integrate({{{}, {drag, sums[1]}}}, discretization, target, tile.columns);
    bool is_started = false;
    const auto add_share = [&](const auto &values, const BalanceShare &share) {
      integrate({{{part, values}, {}}}, discretization, target, tile.columns);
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
