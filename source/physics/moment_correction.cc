#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>
#include <landau/physics/moment_correction.h>

namespace Landau
{
namespace
{
using Data = MomentCorrection::Data;

/// Moments with 1, z and x²/2.
struct Invariants
{
  Pack density, momentum, energy;
};

/// One species at a pack of vertices.
struct SpeciesLanes
{
  LANDAU_INLINE SpeciesLanes(const Data &data, const PackTeam &team, const int a)
      : data(data), team(team), a(a), mass(data.layout.species[a].mass),
        scale(team.lanes(data.scales)[data.layout.species[a].grid]),
        density(team.lanes(data.thermal)[Thermal::n_rows * a + Thermal::density]),
        drift(team.lanes(data.thermal)[Thermal::n_rows * a + Thermal::drift]),
        variance(team.lanes(data.thermal)[Thermal::n_rows * a + Thermal::parallel_variance])
  {
  }

  LANDAU_INLINE Invariants moments(const ConstVector rows) const
  {
    const Lanes<const double> m = team.lanes(rows).from(Monomials::count * a);
    return {m[0], m[1], (m[2] + m[3]) / 2};
  }

  /// The velocity gained during the step.
  LANDAU_INLINE Pack kick() const
  {
    return data.acceleration
               ? data.fraction * team.lanes(data.step)[0] * team.lanes(data.acceleration)[a]
               : Pack{};
  }

  LANDAU_INLINE Invariants balance(const ConstVector rows) const
  {
    const Invariants m = moments(rows);
    return {m.density, m.momentum - kick() * m.density, m.energy - kick() * m.momentum};
  }

  /// The moments that a Maxwellian gains with these particles, this velocity in m/s and this
  /// temperature in J.
  LANDAU_INLINE Invariants gain(const Pack particles, const Pack velocity,
                                const Pack temperature) const
  {
    const Pack momentum = density * velocity / scale;
    return {particles, momentum + drift * particles,
            1.5 * density * temperature / (mass * scale * scale) + drift * momentum +
                (1.5 * variance + drift * drift / 2) * particles};
  }

  /// Row k of the species' three in Data::amplitudes, which are stored as [k][species].
  LANDAU_INLINE Lanes<double> amplitudes() const
  {
    const Lanes<double> all = team.lanes(data.amplitudes);
    return {all.address(a), all.stride * data.layout.n_species};
  }

  const Data &data;
  const PackTeam &team;
  int a;
  double mass;
  Pack scale, density, drift, variance;
};

/// Row a of the matrices m_a n_a δu_a + step Σ_b μ_ab (δu_a − δu_b) and
/// (3/2) n_a δT_a + step Σ_b κ_ab (δT_a − δT_b). Returns the species' stiffness.
LANDAU_INLINE Pack fill_exchange_row(const Data &data, const PackTeam &team, const int a,
                                     const ConstVector coulomb_logarithms)
{
  constexpr double maxwellian_factor = 4 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi / 3;
  const int n = data.layout.n_species;
  const SpeciesLanes self(data, team, a);
  const Lanes<double> friction = team.lanes(data.exchange).from(a * n), heat = friction.from(n * n);
  Pack friction_sum = self.mass * self.density, heat_sum = 1.5 * self.density, stiffness = {};
  for (int b = 0; b < n; ++b) {
    const SpeciesLanes other(data, team, b);
    const double charges = data.layout.species[a].charge * data.layout.species[b].charge;
    const Pack speed_square =
        self.scale * self.scale * self.variance + other.scale * other.scale * other.variance;
    // step × the rate at which T_a approaches T_b
    const Pack rate = maxwellian_factor * Constants::coulomb_strength * charges * charges /
                      (self.mass * other.mass) * data.fraction * team.lanes(data.step)[0] *
                      team.lanes(coulomb_logarithms)[a * n + b] * other.density /
                      (speed_square * square_root(speed_square));
    stiffness += (self.mass + other.mass) / (2 * self.mass) * rate;
    if (b != a) {
      const Pack mu = (self.mass + other.mass) / 2 * self.density * rate;
      const Pack kappa = 1.5 * self.density * rate;
      friction.set(b, -mu);
      heat.set(b, -kappa);
      friction_sum += mu;
      heat_sum += kappa;
    }
  }
  friction.set(a, friction_sum);
  heat.set(a, heat_sum);
  return stiffness + square_root(self.kick() * self.kick() / self.variance);
}

void factorize_exchange(const Data &data, const Tile &tile)
{
  const ConstVector coulomb_logarithms = tile.coulomb_logarithms;
  for_each_pack<2>(
      "Landau::MomentCorrection::factorize_exchange", tile.columns, 1,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int n = data.layout.n_species;
        Pack stiffness = {};
        team.for_each(0, n, [&](const int a) {
          stiffness = maximum(stiffness, fill_exchange_row(data, team, a, coulomb_logarithms));
        });
        stiffness = team.sum(stiffness);
        if (team.is_leader())
          team.lanes(data.stiffness).set(0, stiffness);
        team.for_each(
            0, 2, [&](const int k) { factorize_lu(team.lanes(data.exchange).from(k * n * n), n); });
      });
}

/// Stores the balance of mode @p l as a column of the Gram matrix, and factorizes after the last.
void store_gram_column(const Data &data, const int l, const Columns &columns)
{
  for_each_pack<1>(
      "Landau::MomentCorrection::store_gram_column", columns, data.layout.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const Invariants column = SpeciesLanes(data, team, team.task).balance(data.z_balance);
        const Lanes<double> gram = team.lanes(data.gram).from(9 * team.task);
        gram.set(l, column.density);
        gram.set(3 + l, column.momentum);
        gram.set(6 + l, column.energy);
        if (l == 2)
          factorize_lu(gram, 3);
      });
}

/// z += the modes times Data::amplitudes; or, for l ≥ 0, z = mode l.
void add_modes(const Vector z, const Data &data, const ConstVector maxwellians, const int l,
               const Columns &columns)
{
  for_each_pack<8, 6>(
      "Landau::MomentCorrection::add_modes", columns, data.layout.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = data.layout.species[team.task];
        Pack c[3];
        LANDAU_UNROLL
        for (int k = 0; k < 3; ++k)
          c[k] = l >= 0 ? broadcast(k == l ? 1 : 0)
                        : team.lanes(data.amplitudes)[k * data.layout.n_species + team.task];
        team.for_each(layout.first_row, layout.first_row + layout.n_rows, [&](const int i) {
          const Monomials &x = data.layout.nodes[i];
          const Pack modes = team.lanes(maxwellians)[i] *
                             (c[0] + c[1] * x.z + c[2] * ((x.z_square + x.r_square) / 2));
          team.lanes(z).set(i, l >= 0 ? modes : team.lanes(z)[i] + modes);
        });
      });
}

/// Finds the amplitudes of the modes, from the moments of z, r and x.
struct AmplitudeSolve
{
  /// What the density of each species and the totals of momentum and energy must come to.
  LANDAU_INLINE Invariants defect(const SpeciesLanes &species) const
  {
    if (!has_iterate)
      return species.moments(data.r_moments);
    const Invariants now = species.balance(data.x_balance), old = species.moments(data.old_moments);
    return {now.density - old.density, now.momentum - old.momentum, now.energy - old.energy};
  }

  /// Leaves each species' δu and δT in rows 1 and 2 of its amplitudes.
  LANDAU_INLINE void solve_exchange(const PackTeam &team) const
  {
    const int n = data.layout.n_species;
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Invariants r = s.moments(data.r_moments);
      const Pack momentum = r.momentum - s.drift * r.density;
      const Pack heat =
          r.energy - s.drift * momentum - (1.5 * s.variance + s.drift * s.drift / 2) * r.density;
      s.amplitudes().set(1, s.mass * s.scale * momentum);
      s.amplitudes().set(2, s.mass * s.scale * s.scale * heat);
    }
    for (int k = 0; k < 2; ++k)
      solve_lu(team.lanes(data.exchange).from(k * n * n), n,
               team.lanes(data.amplitudes).from((k + 1) * n));
  }

  LANDAU_INLINE void operator()(const PackTeam &team) const
  {
    const int n = data.layout.n_species;
    if (has_residual)
      solve_exchange(team);

    // First the change to each species' balance, and what then remains of the totals.
    Pack momentum = {}, energy = {}, total_mass = {}, total_momentum = {}, total_density = {};
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Lanes<double> change = s.amplitudes();
      const Invariants target = defect(s), z = s.balance(data.z_balance);
      Invariants gain = s.gain(target.density - z.density, Pack{}, Pack{});
      if (has_residual) {
        const Invariants whole = s.gain(target.density, change[1], change[2]);
        gain = {gain.density, whole.momentum - z.momentum, whole.energy - z.energy};
      }
      change.set(0, gain.density);
      change.set(1, gain.momentum);
      change.set(2, gain.energy);
      momentum += s.mass * s.scale * (target.momentum - z.momentum - gain.momentum);
      energy += s.mass * s.scale * s.scale * (target.energy - z.energy - gain.energy);
      total_mass += s.mass * s.density;
      total_momentum += s.mass * s.density * s.scale * s.drift;
      total_density += s.density;
    }

    // A velocity and a temperature common to all species make up for that.
    const Pack velocity = momentum / total_mass;
    const Pack temperature = (energy - total_momentum * velocity) / (1.5 * total_density);
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Lanes<double> change = s.amplitudes();
      const Invariants common = s.gain(Pack{}, velocity, temperature);
      Pack c[3] = {change[0], change[1] + common.momentum, change[2] + common.energy};
      solve_lu(team.lanes(data.gram).from(9 * a), 3, PackArray{c});
      for (int k = 0; k < 3; ++k)
        change.set(k, c[k]);
    }
  }

  Data data;
  bool has_residual, has_iterate;
};
} // namespace

void MomentCorrection::reinit(const ConstVector old_state, const ConstVector thermal,
                              const double fraction)
{
  const Discretization &discretization = equation.discretization;
  const Tile &tile = equation.tile();
  const Columns &columns = tile.columns;
  const int n = discretization.data.n_species, n_rows = discretization.blocks.n_rows;

  Vector next = storage.rows(2 * n_rows + (4 * Monomials::count + 12 + 2 * n) * n + 1, columns);
  const auto take = [&](const int count) { return std::exchange(next, next.from(count)); };
  maxwellians = take(n_rows);
  const Vector mode = take(n_rows);
  data = {.layout = discretization.data,
          .scales = tile.scales,
          .thermal = thermal,
          .step = tile.step,
          .fraction = fraction,
          .old_moments = take(Monomials::count * n),
          .z_balance = take(Monomials::count * n),
          .x_balance = take(Monomials::count * n),
          .r_moments = take(Monomials::count * n),
          .gram = take(9 * n),
          .exchange = take(2 * n * n),
          .amplitudes = take(3 * n),
          .stiffness = next};

  discretization.compute_moments(data.old_moments, old_state, columns);
  discretization.interpolate_maxwellians(maxwellians, thermal, columns);
  for (int l = 0; l < 3; ++l) {
    add_modes(mode, data, maxwellians, l, columns);
    compute_balance(data.z_balance, mode, false, columns);
    store_gram_column(data, l, columns);
  }
  factorize_exchange(data, tile);
}

void MomentCorrection::apply(const Vector z, const ConstVector r, const ConstVector x,
                             const Columns &columns)
{
  compute_balance(data.z_balance, z, false, columns);
  if (x)
    compute_balance(data.x_balance, x, true, columns);
  if (r)
    equation.discretization.test_with_monomials(data.r_moments, r, columns);
  for_each_pack<1>("Landau::MomentCorrection::solve", columns, 1,
                   AmplitudeSolve{data, static_cast<bool>(r), static_cast<bool>(x)});
  add_modes(z, data, maxwellians, -1, columns);
}

double MomentCorrection::stiffness(const Columns &columns) const
{
  double largest = 0;
  for (const double value : to_host(DeviceView<double *>(data.stiffness.data, columns.count)))
    largest = std::max(largest, value);
  return largest;
}

void MomentCorrection::compute_balance(const Vector balance, const ConstVector x,
                                       const bool with_source, const Columns &columns)
{
  const Discretization &discretization = equation.discretization;
  WeakForm form = equation.weak_form(1, data.fraction, with_source);
  if (!form.coefficients.pointwise) {
    data.acceleration = form.coefficients.acceleration;
    discretization.compute_moments(balance, x, columns);
    return;
  }
  data.acceleration = {};
  form.coefficients.integrals = {};
  const Vector weak = weak_storage.rows(discretization.blocks.n_rows, columns);
  equation.apply(weak, {}, form, x, columns);
  discretization.test_with_monomials(balance, weak, columns);
}
} // namespace Landau
