// The members of Discretization that deal with moments and Maxwellians.

#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>
#include <landau/physics/constants.h>
#include <landau/physics/discretization.h>

namespace Landau
{
namespace
{
LANDAU_INLINE void add_weighted(Pack (&sums)[4], const Monomials &weights, const Pack x)
{
  sums[0] += weights.one * x;
  sums[1] += weights.z * x;
  sums[2] += weights.z_square * x;
  sums[3] += weights.r_square * x;
}

void project(const Vector moments, const ConstVector x, const Monomials *weights,
             const Discretization::Data &data, const Columns &columns)
{
  const SpeciesLayout *layouts = data.species;
  for_each_pack<8, 6>(
      "Landau::Discretization::project", columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = layouts[team.task];
        Pack sums[4] = {};
        team.for_each(layout.first_row, layout.first_row + layout.n_rows,
                      [&](const int i) { add_weighted(sums, weights[i], team.lanes(x)[i]); });
        LANDAU_UNROLL
        for (int k = 0; k < 4; ++k) {
          const Pack total = team.sum(sums[k]);
          if (team.is_leader())
            team.lanes(moments).set(Monomials::count * team.task + k, total);
        }
      });
}
} // namespace

void Discretization::compute_moments(const Vector moments, const ConstVector f,
                                     const Columns &columns) const
{
  project(moments, f, data.integrals, data, columns);
}

void Discretization::test_with_monomials(const Vector moments, const ConstVector weak,
                                         const Columns &columns) const
{
  project(moments, weak, data.nodes, data, columns);
}

void Discretization::compute_thermal_state(const Vector thermal, const ConstVector moments,
                                           const Columns &columns) const
{
  const SpeciesLayout *layouts = data.species;
  for_each_pack<1>(
      "Landau::Discretization::compute_thermal_state", columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = layouts[team.task];
        const Lanes<const double> m = team.lanes(moments).from(Monomials::count * team.task);
        const Mask is_present = m[0] > Thermal::negligible_density;
        const Pack drift = select(is_present, m[1] / m[0], Pack{});
        const Pack variance = select(
            is_present,
            maximum(((m[2] + m[3]) / m[0] - drift * drift) / 3, broadcast(layout.min_variance)),
            broadcast(layout.nominal_variance));
        const Lanes<double> state = team.lanes(thermal).from(Thermal::n_rows * team.task);
        state.set(Thermal::density,
                  select(is_present, m[0], broadcast(Thermal::negligible_density)));
        state.set(Thermal::drift, drift);
        state.set(Thermal::parallel_variance, variance);
        state.set(Thermal::perpendicular_variance, variance);
      });
}

void Discretization::interpolate_maxwellians(const Vector f, const ConstVector thermal,
                                             const Columns &columns) const
{
  const Data tables = data;
  for_each_pack(
      "Landau::Discretization::interpolate_maxwellians", columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = tables.species[team.task];
        const Lanes<const double> state = team.lanes(thermal).from(Thermal::n_rows * team.task);
        const Pack along = 0.5 / state[Thermal::parallel_variance];
        const Pack across = 0.5 / state[Thermal::perpendicular_variance];
        const Pack drift = state[Thermal::drift];
        const Pack peak =
            state[Thermal::density] * across / Constants::pi * square_root(along / Constants::pi);
        team.for_each(layout.first_row, layout.first_row + layout.n_rows, [&](const int i) {
          const Pack z = tables.nodes[i].z - drift;
          team.lanes(f).set(i,
                            peak * exponential(-along * z * z - across * tables.nodes[i].r_square));
        });
      });
}

void Discretization::match_moments(const Vector f, const ConstVector thermal,
                                   const Columns &columns) const
{
  const Data tables = data;
  for_each_pack(
      "Landau::Discretization::match_moments", columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = tables.species[team.task];
        const int begin = layout.first_row, end = begin + layout.n_rows;
        // by_monomial[l] holds the moments of f × monomial l.
        Pack by_monomial[4][4] = {}, gram[16];
        team.for_each(begin, end, [&](const int i) {
          const Pack value = team.lanes(f)[i];
          add_weighted(by_monomial[0], tables.integrals[i], value);
          add_weighted(by_monomial[1], tables.integrals[i], value * tables.nodes[i].z);
          add_weighted(by_monomial[2], tables.integrals[i], value * tables.nodes[i].z_square);
          add_weighted(by_monomial[3], tables.integrals[i], value * tables.nodes[i].r_square);
        });
        LANDAU_UNROLL
        for (int k = 0; k < 16; ++k)
          gram[k] = team.sum(by_monomial[k % 4][k / 4]);

        const Lanes<const double> state = team.lanes(thermal).from(Thermal::n_rows * team.task);
        const Pack n = state[Thermal::density], u = state[Thermal::drift];
        Pack c[4] = {n - gram[0], n * u - gram[4],
                     n * (state[Thermal::parallel_variance] + u * u) - gram[8],
                     2 * n * state[Thermal::perpendicular_variance] - gram[12]};
        factorize_lu(PackArray{gram}, 4);
        solve_lu(PackArray{gram}, 4, PackArray{c});
        team.for_each(begin, end, [&](const int i) {
          const Monomials &x = tables.nodes[i];
          const Pack value = team.lanes(f)[i];
          team.lanes(f).set(
              i, value + value * (c[0] + c[1] * x.z + c[2] * x.z_square + c[3] * x.r_square));
        });
      });
}
} // namespace Landau
