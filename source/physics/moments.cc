// The members of Discretization that deal with moments and Maxwellians.

#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>
#include <landau/physics/constants.h>
#include <landau/physics/discretization.h>
#include <landau/physics/relativity.h>

namespace Landau
{
namespace
{
/// Only the first @p n_used monomials are not zero.
template <int n_used>
void project_some(const Tensor<3, Discretization::Projection> &all, const int count,
                  const Discretization::Data &data, const Columns &columns)
{
  for_each_pack<4, 12>(
      "Landau::Discretization::project", columns, count * data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int a = team.task % data.n_species, number = team.task / data.n_species;
        const Discretization::Projection own = number == 0 ? all[0] : number == 1 ? all[1] : all[2];
        const Monomials *weights = own.is_weak ? data.nodes : data.integrals;
        const SpeciesLayout &layout = data.species[a];
        Pack sums[Monomials::count] = {};
        const auto read = [&](const int i) { return team.lanes(own.values)[i]; };
        team.transform<5>(layout.first_row, layout.first_row + layout.n_rows, read,
                          [&](const int i, const Pack value) {
                            LANDAU_UNROLL
                            for (int k = 0; k < n_used; ++k)
                              sums[k] += weights[i][k] * value;
                          });
        LANDAU_UNROLL
        for (int k = 0; k < Monomials::count; ++k) {
          const Pack total = k < n_used ? team.sum(sums[k]) : Pack{};
          if (team.is_leader())
            team.lanes(own.moments).set(Monomials::count * a + k, total);
        }
      });
}
} // namespace

void Discretization::project(const std::array<Projection, 3> &projections,
                             const Columns &columns) const
{
  Tensor<3, Projection> all = {};
  int count = 0;
  for (const Projection &projection : projections)
    if (projection.values)
      all[count++] = projection;
  (data.dim == 2 ? project_some<4> : project_some<6>)(all, count, data, columns);
}

void Discretization::compute_moments(const Vector moments, const ConstVector f,
                                     const Columns &columns) const
{
  project({{{moments, f}}}, columns);
}

void Discretization::test_with_monomials(const Vector moments, const ConstVector weak,
                                         const Columns &columns) const
{
  project({{{moments, weak, true}}}, columns);
}

void Discretization::compute_thermal_state(const Vector thermal, const ConstVector moments,
                                           const Columns &columns) const
{
  const SpeciesLayout *layouts = data.species;
  for_each_index(
      "Landau::Discretization::compute_thermal_state", data.n_species * columns.count,
      KOKKOS_LAMBDA(const int index) {
        const int a = index / columns.count, vertex = index % columns.count;
        const SpeciesLayout &layout = layouts[a];
        const Monomials m = load_monomials(moments.from(Monomials::count * a), vertex);
        const bool is_present = m[Monomials::one] > Thermal::negligible_density;
        const Spread spread = is_present
                                  ? spread_of(m, layout.relativity)
                                  : Spread{{}, layout.nominal_variance, layout.nominal_variance};
        const Vector state = thermal.from(Thermal::n_rows * a);
        state(Thermal::density, vertex) =
            is_present ? m[Monomials::one] : Thermal::negligible_density;
        for (int d = 0; d < 3; ++d)
          state(Thermal::drift + d, vertex) = spread.drift[d];
        state(Thermal::parallel_variance, vertex) = state(Thermal::perpendicular_variance, vertex) =
            std::fmax((spread.parallel + 2 * spread.perpendicular) / 3, layout.min_variance);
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
        const auto u = make_tensor<3>([&](const int d) { return state[Thermal::drift + d]; });
        const Pack peak =
            state[Thermal::density] * across / Constants::pi * square_root(along / Constants::pi);
        team.for_each(layout.first_row, layout.first_row + layout.n_rows, [&](const int i) {
          const Monomials &x = tables.nodes[i];
          const Pack z_square =
              x[Monomials::z_square] + u[2] * (u[2] - 2 * x[Monomials::linear(2)]);
          const Pack r_square = x[Monomials::r_square] +
                                u[0] * (u[0] - 2 * x[Monomials::linear(0)]) +
                                u[1] * (u[1] - 2 * x[Monomials::linear(1)]);
          team.lanes(f).set(i, peak * exponential(-along * z_square - across * r_square));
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
        // Entry (k, l) is moment k of f × monomial l. The factorization drops a monomial that is
        // zero.
        constexpr int m = Monomials::count;
        Pack gram[m * m] = {};
        for (int l = 0; l < Monomials::linear(first_drift_axis(tables.dim)) + 1; ++l) {
          Pack sums[m] = {};
          team.for_each(begin, end, [&](const int i) {
            const Pack value = team.lanes(f)[i] * tables.nodes[i][l];
            LANDAU_UNROLL
            for (int k = 0; k < m; ++k)
              sums[k] += tables.integrals[i][k] * value;
          });
          LANDAU_UNROLL
          for (int k = 0; k < m; ++k)
            gram[k * m + l] = team.sum(sums[k]);
        }

        const ConstVector state = thermal.from(Thermal::n_rows * team.task);
        Pack c[m] = {};
        for (int lane = 0; lane < lane_width; ++lane) {
          const int vertex = team.vertex + lane;
          const Monomials means = means_of(
              {make_tensor<3>([&](const int d) { return state(Thermal::drift + d, vertex); }),
               state(Thermal::parallel_variance, vertex),
               state(Thermal::perpendicular_variance, vertex)},
              layout.relativity);
          for (int k = 0; k < m; ++k)
            set_lane(c[k], lane,
                     state(Thermal::density, vertex) * means[k] - get_lane(gram[k * m], lane));
        }
        factorize_lu(PackArray{gram}, m);
        solve_lu(PackArray{gram}, m, PackArray{c});
        const Mask is_present = team.lanes(state)[Thermal::density] > Thermal::negligible_density;
        team.for_each(begin, end, [&](const int i) {
          const Pack value = select(is_present, team.lanes(f)[i], Pack{});
          team.lanes(f).set(
              i, value + value * sum_of<m>([&](const int k) { return c[k] * tables.nodes[i][k]; }));
        });
      });
}
} // namespace Landau
