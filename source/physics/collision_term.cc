#include <landau/physics/collision_table.h>
#include <landau/physics/collision_term.h>
#include <landau/physics/direct_sum.h>

namespace Landau
{
namespace
{
using Part = IntegralSum::Part;

/// Grids whose dense table would exceed 1 GiB are summed directly.
constexpr double max_table_entries = 1 << 27;

std::unique_ptr<CollisionIntegral> make_integral(const GridPair<CoulombKernel> &pair)
{
  if (5. * pair.target.n_points() * pair.source.mesh.n_dofs > max_table_entries)
    return std::make_unique<DirectSum<CoulombKernel>>(pair);
  return std::make_unique<CollisionTable>(pair);
}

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

/// Rows [4][species b] for the balance of species @p a: the weights of D and K, then that of K over
/// σ_b², and that times u_b, in a's coordinates.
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
        team.lanes(dst).set(3 * n + b, slope * ratio * state[Thermal::drift]);
      });
}

/// Weights for each vertex, or constants.
struct BalanceShare
{
  ConstVector rows[3];
  double constants[3];
};

/// With the share (c0, c1, c2) of a diffusion integral I: D += c0 I and K += I (c1 x − c2 e_z).
void add_balance_share(const Vector diffusion, const Vector drag, const ConstVector integral,
                       const BalanceShare &share, const GridPoint *points, const int n_points,
                       const Columns &columns, const bool add_diffusion)
{
  for_each_pack<8, 4>(
      "Landau::CollisionTerm::add_balance_share", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        Pack c[3];
        LANDAU_UNROLL
        for (int k = 0; k < 3; ++k)
          c[k] = share.rows[k] ? team.lanes(share.rows[k])[0] : broadcast(share.constants[k]);
        team.for_each(0, n_points, [&](const int q) {
          const Lanes<const double> in = team.lanes(integral).from(3 * q);
          const Lanes<double> d = team.lanes(diffusion).from(3 * q);
          const Lanes<double> k = team.lanes(drag).from(2 * q);
          const Pack rr = in[0], rz = in[1], zz = in[2], k_r = k[0], k_z = k[1];
          const Pack r = c[1] * points[q].r, z = c[1] * points[q].z - c[2];
          const Pack old[3] = {add_diffusion ? d[0] : Pack{}, add_diffusion ? d[1] : Pack{},
                               add_diffusion ? d[2] : Pack{}};
          d.set(0, old[0] + c[0] * rr);
          d.set(1, old[1] + c[0] * rz);
          d.set(2, old[2] + c[0] * zz);
          k.set(0, k_r + rr * r + rz * z);
          k.set(1, k_z + rz * r + zz * z);
        });
      });
}
} // namespace

void CollisionTerm::select_integrals(const Discretization &discretization,
                                     const std::span<const int> levels)
{
  const Plasma &plasma = discretization.plasma;
  selected.assign(plasma.n_grids(), {});
  for (int t = 0; t < plasma.n_grids(); ++t)
    for (int s = 0; s < plasma.n_grids(); ++s) {
      const NearField near_field = !plasma.corrections ? NearField::skip
                                   : s == t            ? NearField::self_term
                                                       : NearField::smoothing;
      const double ratio =
          plasma.grids[s].unit / plasma.grids[t].unit *
          std::exp2(static_cast<double>(levels[s] - levels[t]) / levels_per_octave);
      std::unique_ptr<CollisionIntegral> &entry = cache[{
          discretization.mesh_of_grid[t], discretization.mesh_of_grid[s], near_field, ratio}];
      if (!entry)
        entry = make_integral({CoulombKernel(), discretization.quadrature_of_grid(t),
                               discretization.quadrature_of_grid(s), ratio, near_field});
      selected[t].push_back(entry.get());
    }
}

void CollisionTerm::add_fixed_coefficients(Coefficients &, const Discretization &discretization,
                                           const Tile &tile)
{
  select_integrals(discretization, tile.levels);
  const Discretization::Data data = discretization.data;
  const int n = data.n_species;
  const Vector factor_rows = factors = strengths.rows(2 * n + 2 * n * n, tile.columns);
  const Vector weight_rows = weights = factors.from(2 * n);
  for_each_pack<1>(
      "Landau::CollisionTerm::compute_strengths", tile.columns, n,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int a = team.task;
        const SpeciesLayout &species = data.species[a];
        // U scales as 1/s, and two derivatives give 1/s².
        static_assert(CoulombKernel::homogeneity == -1);
        const Pack s = team.lanes(tile.scales)[species.grid];
        const Pack drag = Constants::coulomb_strength * species.charge * species.charge /
                          species.mass / (s * s * s);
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

void CollisionTerm::integrate(const Vector dst, const Part part,
                              const Discretization &discretization, const SpeciesLayout &target,
                              const std::function<ConstVector(int)> &values, const Columns &columns)
{
  int n_source_rows = 0;
  for (const VelocityGrid &grid : discretization.plasma.grids)
    n_source_rows += grid.mesh.n_dofs;
  integral_sum.start(part, dst, target.n_points, n_source_rows, columns);
  for (int grid = 0; grid < discretization.plasma.n_grids(); ++grid)
    if (const ConstVector src = values(grid))
      selected[target.grid][grid]->add_to(integral_sum, src);
  integral_sum.finish();
}

void CollisionTerm::add_coefficients(Coefficients &sum, const Discretization &discretization,
                                     const Tile &tile, const ConstVector f)
{
  const Vector integrals = sum.integrals(factors);
  GridSums sums = {discretization, {}};
  for (const int a : discretization.integral_owners) {
    if (!sums.sums || !discretization.plasma.coulomb_logarithm)
      sums.sums =
          sum_over_grids<2>(sources, discretization,
                            weights.from(2 * a * discretization.data.n_species), f, tile.columns)
              .sums;
    const SpeciesLayout &target = discretization.species[a];
    const Vector diffusion = integrals.from(target.first_integral);
    integrate(diffusion, Part::diffusion, discretization, target, sums[0], tile.columns);
    integrate(diffusion.from(3 * target.n_points), Part::drag, discretization, target, sums[1],
              tile.columns);
  }
}

void CollisionTerm::add_linearization(Coefficients &sum, const Discretization &discretization,
                                      const Tile &tile, ConstVector, const ConstVector direction)
{
  add_coefficients(sum, discretization, tile, direction);
}

// Since U (v − v') = 0, the K with the exact gradient is −Σ_b D_b (x − u_b)/σ_b², which takes only
// tables of D: one product for a grid with one species, and three for all grids with several.
void CollisionTerm::add_balance_coefficients(Coefficients &sum,
                                             const Discretization &discretization, const Tile &tile,
                                             const ConstVector maxwellians)
{
  const Vector integrals = sum.integrals(factors);
  const int n = discretization.data.n_species, n_grids = discretization.plasma.n_grids();
  std::vector<bool> is_shared(n_grids);
  for (int b = 0; b < n; ++b)
    if (const int grid = discretization.species[b].grid; b > first_species_on(grid, discretization))
      is_shared[grid] = true;
  for (const int a : discretization.integral_owners) {
    const SpeciesLayout &target = discretization.species[a];
    const Vector diffusion = integrals.from(target.first_integral);
    const Vector drag = diffusion.from(3 * target.n_points);
    const Vector shares = balance_work.rows(4 * n + 3 * target.n_points, tile.columns);
    const Vector part = shares.from(4 * n);
    compute_balance_weights(shares, weights.from(2 * a * n), a, discretization.data, tile);
    const GridSums sums =
        sum_over_grids<4>(sources, discretization, shares, maxwellians, tile.columns);

    integrate(drag, Part::drag, discretization, target, sums[1], tile.columns);
    bool is_started = false;
    const auto add_share = [&](const auto &values, const BalanceShare &share) {
      integrate(part, Part::diffusion, discretization, target, values, tile.columns);
      add_balance_share(diffusion, drag, part, share,
                        discretization.data.points + target.first_point, target.n_points,
                        tile.columns, std::exchange(is_started, true));
    };
    for (int b = 0; b < n; ++b)
      if (const SpeciesLayout &source = discretization.species[b]; !is_shared[source.grid])
        add_share(
            [&](const int grid) {
              return grid == source.grid ? maxwellians.from(source.first_row) : ConstVector();
            },
            {{shares.from(b), shares.from(2 * n + b), shares.from(3 * n + b)}, {}});
    if (n > n_grids) {
      const auto shared = [&](const int set) {
        return
            [&, set](const int grid) { return is_shared[grid] ? sums[set](grid) : ConstVector(); };
      };
      add_share(shared(0), {{}, {1, 0, 0}});
      add_share(shared(2), {{}, {0, 1, 0}});
      add_share(shared(3), {{}, {0, 0, 1}});
    }
  }
}
} // namespace Landau
