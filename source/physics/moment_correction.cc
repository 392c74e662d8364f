#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>
#include <landau/physics/moment_correction.h>

namespace Landau
{
namespace
{
using Data = MomentCorrection::Data;

constexpr int n_modes = 5, energy_mode = 4;

using PackVector = Tensor<3, Pack>;

/// Moments with 1, x, y, z and x²/2, which are the modes in this order.
struct Invariants
{
  LANDAU_INLINE Invariants operator-(const Invariants &b) const
  {
    return {density - b.density, momentum - b.momentum, energy - b.energy};
  }

  LANDAU_INLINE Pack operator[](const int mode) const
  {
    return mode == 0 ? density : mode == energy_mode ? energy : momentum[mode - 1];
  }

  Pack density;
  PackVector momentum;
  Pack energy;
};

LANDAU_INLINE PackVector load_three(const Lanes<const double> &rows)
{
  return {{rows[0], rows[1], rows[2]}};
}

/// One species at a pack of vertices.
struct SpeciesLanes
{
  LANDAU_INLINE SpeciesLanes(const Data &data, const PackTeam &team, const int a)
      : data(data), team(team), a(a), mass(data.layout.species[a].mass),
        scale(team.lanes(data.scales)[data.layout.species[a].grid]),
        density(team.lanes(data.thermal)[Thermal::n_rows * a + Thermal::density]),
        drift(load_three(team.lanes(data.thermal).from(Thermal::n_rows * a + Thermal::drift))),
        variance(team.lanes(data.thermal)[Thermal::n_rows * a + Thermal::parallel_variance])
  {
  }

  LANDAU_INLINE Invariants moments(const ConstVector rows) const
  {
    const Lanes<const double> m = team.lanes(rows).from(Monomials::count * a);
    return {m[Monomials::one], make_tensor<3>([&](const int d) { return m[Monomials::linear(d)]; }),
            (m[Monomials::z_square] + m[Monomials::r_square]) / 2};
  }

  /// The velocity gained during the step.
  LANDAU_INLINE PackVector kick() const
  {
    return data.acceleration ? load_three(team.lanes(data.acceleration).from(3 * a)) *
                                   (data.fraction * team.lanes(data.step)[0])
                             : PackVector{};
  }

  LANDAU_INLINE Invariants balance(const ConstVector rows) const
  {
    const Invariants m = moments(rows);
    return {m.density, m.momentum - kick() * m.density, m.energy - kick() * m.momentum};
  }

  /// The moments that a Maxwellian gains with these particles, this velocity in m/s and this
  /// temperature in J.
  LANDAU_INLINE Invariants gain(const Pack particles, const PackVector &velocity,
                                const Pack temperature) const
  {
    const PackVector momentum = velocity * (density / scale);
    return {particles, momentum + drift * particles,
            1.5 * density * temperature / (mass * scale * scale) + drift * momentum +
                energy_per_particle() * particles};
  }

  LANDAU_INLINE Pack energy_per_particle() const
  {
    return 1.5 * variance + drift.norm_square() / 2;
  }

  /// Row k of the species' five in Data::amplitudes, which are stored as [k][species].
  LANDAU_INLINE Lanes<double> amplitudes() const
  {
    const Lanes<double> all = team.lanes(data.amplitudes);
    return {all.address(a), all.stride * data.layout.n_species};
  }

  const Data &data;
  const PackTeam &team;
  int a;
  double mass;
  Pack scale, density;
  PackVector drift;
  Pack variance;
};

/// The mean of |u|^(exponent + 2) over a Maxwellian of relative velocities, over the same for
/// Coulomb's law.
LANDAU_INLINE Pack rate_over_coulombs(const Data &data, const Pack variance)
{
  if (data.kernel_exponent == -3)
    return broadcast(1);
  const double power = (data.kernel_exponent + 3) / 2;
  return std::tgamma(1 + power) *
         map_lanes(2 * variance / (data.reference_speed * data.reference_speed),
                   [&](const double x) { return std::pow(x, power); });
}

/// Row a of the matrices m_a n_a δu_a + step Σ_b μ_ab (δu_a − δu_b) and (3/2) n_a δT_a + step Σ_b
/// κ_ab (δT_a − δT_b). Returns the species' stiffness.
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
                      (speed_square * square_root(speed_square)) *
                      rate_over_coulombs(data, speed_square);
    stiffness += (self.mass + other.mass) / (2 * self.mass) * rate;
    if (b != a) {
      const Pack exchange = data.is_coupled ? self.density * rate : Pack{};
      const Pack mu = (self.mass + other.mass) / 2 * exchange, kappa = 1.5 * exchange;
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
        const Lanes<double> gram = team.lanes(data.gram).from(n_modes * n_modes * team.task);
        for (int k = 0; k < n_modes; ++k)
          gram.set(n_modes * k + l, column[k]);
        if (l == energy_mode)
          factorize_lu(gram, n_modes);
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
        Pack c[n_modes];
        LANDAU_UNROLL
        for (int k = 0; k < n_modes; ++k)
          c[k] = l >= 0 ? broadcast(k == l ? 1 : 0)
                        : team.lanes(data.amplitudes)[k * data.layout.n_species + team.task];
        team.for_each(layout.first_row, layout.first_row + layout.n_rows, [&](const int i) {
          const Monomials &x = data.layout.nodes[i];
          Pack factor = c[0] + c[3] * x[Monomials::linear(2)] +
                        c[energy_mode] * ((x[Monomials::z_square] + x[Monomials::r_square]) / 2);
          if (data.layout.dim == 3)
            factor += c[1] * x[Monomials::linear(0)] + c[2] * x[Monomials::linear(1)];
          const Pack modes = team.lanes(maxwellians)[i] * factor;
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
    return species.balance(data.x_balance) - species.moments(data.old_moments);
  }

  /// Leaves each species' δu and δT in its amplitudes of momentum and energy.
  LANDAU_INLINE void solve_exchange(const PackTeam &team) const
  {
    const int n = data.layout.n_species;
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Invariants r = s.moments(data.r_moments);
      const PackVector momentum = r.momentum - s.drift * r.density;
      const Pack heat = r.energy - s.drift * momentum - s.energy_per_particle() * r.density;
      for (int d = 0; d < 3; ++d)
        s.amplitudes().set(1 + d, s.mass * s.scale * momentum[d]);
      s.amplitudes().set(energy_mode, s.mass * s.scale * s.scale * heat);
    }
    for (int mode = 1 + first_drift_axis(data.layout.dim); mode < n_modes; ++mode)
      solve_lu(team.lanes(data.exchange).from(mode == energy_mode ? n * n : 0), n,
               team.lanes(data.amplitudes).from(mode * n));
  }

  LANDAU_INLINE void operator()(const PackTeam &team) const
  {
    const int n = data.layout.n_species;
    if (has_residual)
      solve_exchange(team);

    // First the change to each species' balance, and what then remains of the totals.
    PackVector momentum = {}, total_momentum = {};
    Pack energy = {}, total_mass = {}, total_density = {};
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Lanes<double> change = s.amplitudes();
      const Invariants target = defect(s), z = s.balance(data.z_balance);
      const Invariants gain =
          has_residual
              ? s.gain(target.density, {{change[1], change[2], change[3]}}, change[energy_mode]) - z
              : s.gain(target.density - z.density, {}, Pack{});
      LANDAU_UNROLL
      for (int mode = 0; mode < n_modes; ++mode)
        change.set(mode, gain[mode]);
      const Invariants rest = target - z - gain;
      momentum = momentum + rest.momentum * (s.mass * s.scale);
      energy += s.mass * s.scale * s.scale * rest.energy;
      total_mass += s.mass * s.density;
      total_momentum = total_momentum + s.drift * (s.mass * s.density * s.scale);
      total_density += s.density;
    }

    // A velocity and a temperature common to all species make up for that.
    const PackVector velocity = momentum * (1 / total_mass);
    const Pack temperature = (energy - total_momentum * velocity) / (1.5 * total_density);
    for (int a = 0; a < n; ++a) {
      const SpeciesLanes s(data, team, a);
      const Lanes<double> change = s.amplitudes();
      const Invariants common = s.gain(Pack{}, velocity, temperature);
      Pack c[n_modes];
      LANDAU_UNROLL
      for (int mode = 0; mode < n_modes; ++mode)
        c[mode] = change[mode] + common[mode];
      solve_lu(team.lanes(data.gram).from(n_modes * n_modes * a), n_modes, PackArray{c});
      LANDAU_UNROLL
      for (int mode = 0; mode < n_modes; ++mode)
        change.set(mode, select(s.density > Thermal::negligible_density, c[mode], Pack{}));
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

  Vector next = storage.rows(
      2 * n_rows + (4 * Monomials::count + n_modes * (n_modes + 1) + 2 * n) * n + 1, columns);
  const auto take = [&](const int count) { return std::exchange(next, next.from(count)); };
  maxwellians = take(n_rows);
  const Vector mode = take(n_rows);
  data = {.layout = discretization.data,
          .scales = tile.scales,
          .thermal = thermal,
          .step = tile.step,
          .fraction = fraction,
          .kernel_exponent = discretization.plasma.kernel_exponent,
          .reference_speed = discretization.plasma.reference_speed,
          .is_coupled = discretization.plasma.collisions != Collisions::test_particle,
          .old_moments = take(Monomials::count * n),
          .z_balance = take(Monomials::count * n),
          .x_balance = take(Monomials::count * n),
          .r_moments = take(Monomials::count * n),
          .gram = take(n_modes * n_modes * n),
          .exchange = take(2 * n * n),
          .amplitudes = take(n_modes * n),
          .stiffness = next};

  terms_depend_on_f = !equation.linearize_terms(old_state, columns).is_empty();
  if (const ConstVector source = equation.pointwise_balance_source()) {
    equation.apply(mode, {source, fraction}, {.mass_factor = 1}, old_state, columns);
    discretization.test_with_monomials(data.old_moments, mode, columns);
  } else
    discretization.compute_moments(data.old_moments, old_state, columns);
  discretization.interpolate_maxwellians(maxwellians, thermal, columns);
  assign(data.gram, n_modes * n_modes * n, columns);
  for (int l = 0; l < n_modes; ++l) {
    if (l > 0 && l <= first_drift_axis(data.layout.dim))
      continue;
    add_modes(mode, data, maxwellians, l, columns);
    discretization.project({prepare_balance(mode, false, columns)}, columns);
    store_gram_column(data, l, columns);
  }
  factorize_exchange(data, tile);
}

void MomentCorrection::apply(const Vector z, const ConstVector r, const ConstVector x,
                             const Columns &columns)
{
  // Without collisions between species, the residual is itself the defect of the balances.
  const bool needs_iterate = x && (data.is_coupled || !r);
  equation.discretization.project(
      {prepare_balance(z, false, columns),
       needs_iterate ? prepare_balance(x, true, columns) : Discretization::Projection(),
       {data.r_moments, r, true}},
      columns);
  for_each_pack<1>("Landau::MomentCorrection::solve", columns, 1,
                   AmplitudeSolve{data, static_cast<bool>(r), needs_iterate});
  add_modes(z, data, maxwellians, -1, columns);
}

double MomentCorrection::stiffness(const Columns &columns) const
{
  double largest = 0;
  for (const double value : to_host(DeviceView<double *>(data.stiffness.data, columns.count)))
    largest = std::max(largest, value);
  return largest;
}

Discretization::Projection MomentCorrection::prepare_balance(const ConstVector x,
                                                             const bool is_iterate,
                                                             const Columns &columns)
{
  const Discretization &discretization = equation.discretization;
  const Vector balance = is_iterate ? data.x_balance : data.z_balance;
  WeakForm form = equation.weak_form(1, data.fraction, is_iterate);
  // The work of a field is no monomial in a relativistic plasma.
  if (!terms_depend_on_f && !form.coefficients.pointwise &&
      !discretization.plasma.is_relativistic) {
    data.acceleration = form.coefficients.acceleration;
    return {balance, x};
  }
  data.acceleration = {};
  form.coefficients.integrals = {};
  const int n_rows = discretization.blocks.n_rows;
  const Vector weak = weak_storage.rows(2 * n_rows, columns).from(is_iterate ? n_rows : 0);
  equation.apply(weak, {}, form, x, columns);
  if (terms_depend_on_f && !is_iterate)
    equation.add_derivative(weak, equation.linearize_terms(x, columns), data.fraction, columns);
  return {balance, weak, true};
}
} // namespace Landau
