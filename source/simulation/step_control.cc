#include <landau/physics/coulomb_logarithm.h>
#include <landau/simulation/reductions.h>
#include <landau/simulation/step_control.h>

namespace Landau
{
namespace
{
constexpr double first_fraction = 0.03;
constexpr double elapsed_fraction = 0.05;
constexpr double change_per_step = 0.04;
/// Times that differ by this little, relative to their size, are the same.
constexpr double round_off = 1e-12;

double variance(const Population &population)
{
  return population.temperature * Constants::electron_volt / population.mass;
}

double collision_rate(const Population &a, const Population &b, const double logarithm)
{
  const double w_squared = variance(a) + variance(b);
  const double gamma =
      a.charge * a.charge * b.charge * b.charge * logarithm * Constants::coulomb_strength;
  return 2. / 3 * std::sqrt(2 / (Constants::pi * w_squared)) * gamma * b.density /
         (a.mass * a.mass) * std::max(1 / variance(a), (1 + a.mass / b.mass) / w_squared);
}
} // namespace

StepControl::StepControl(const TimeSettings &settings, const double shortest_time)
    : settings(settings), first_step(first_fraction * shortest_time)
{
}

StepControl::Step StepControl::next(const Clock &clock) const
{
  Step step{};
  if (settings.step) {
    // Multiples of the step gather no round-off.
    step.size = *settings.step;
    step.end = (std::floor(clock.time / step.size * (1 + round_off)) + 1) * step.size;
  } else {
    const double wanted = std::min(std::max(first_step, elapsed_fraction * clock.time),
                                   change_per_step / clock.change_rate);
    // Steps come from a discrete set, so that round-off in f cannot change them.
    step.size = first_step * std::exp2(std::floor(4 * std::log2(wanted / first_step)) / 4);
    step.end = clock.time + step.size;
  }
  if (step.end > settings.end * (1 - round_off))
    step.end = settings.end;
  if (std::abs(step.end - clock.time - step.size) > 2 * round_off * step.end)
    step.size = step.end - clock.time;
  return step;
}

double shortest_time_scale(const Settings &settings, const VertexRange &vertices)
{
  double largest_rate = 0;
  std::vector<Population> populations;
  for (int vertex = vertices.begin; vertex < vertices.end; ++vertex) {
    populations.clear();
    for (const SpeciesSettings &s : settings.species)
      for_each_component(s, [&](const std::string &, const Component &c) {
        populations.push_back(
            {s.mass, s.charge, c.density(vertex),
             (c.parallel_temperature(vertex) + 2 * c.perpendicular_temperature(vertex)) / 3});
      });
    for (const Population &a : populations) {
      double rate = settings.field_at(vertex).norm() * std::abs(a.charge) *
                    Constants::elementary_charge / (a.mass * std::sqrt(variance(a)));
      for (const Population &b : populations)
        rate += collision_rate(a, b,
                               settings.coulomb_logarithm ? *settings.coulomb_logarithm
                                                          : nrl_coulomb_logarithm(a, b));
      largest_rate = std::max(largest_rate, rate);
    }
  }
  return 1 / largest_rate;
}

double largest_change(const Footprints &before, const Footprints &after)
{
  return maximum(
      "Landau::StepControl::largest_change", static_cast<int>(after.size()), 0,
      KOKKOS_LAMBDA(const int i) {
        const Footprint &old = before.data()[i], &now = after.data()[i];
        return std::fmax(
            (now.drift - old.drift).norm() / std::sqrt(now.mean_square()),
            std::fmax(std::abs(now.parallel_variance / old.parallel_variance - 1),
                      std::abs(now.perpendicular_variance / old.perpendicular_variance - 1)));
      });
}
} // namespace Landau
