#include <landau/physics/coulomb_logarithm.h>
#include <landau/simulation/reductions.h>
#include <landau/simulation/step_control.h>

namespace Landau
{
namespace
{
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

StepControl::StepControl(const Settings &run, const double shortest_time)
    : settings(run.time), first_step(0.03 * shortest_time), elapsed_fraction(0.05), switches{0},
      stops(run.output.times)
{
  if (settings.scheme == Scheme::extrapolated_euler) {
    first_step = 0.1 * shortest_time;
    elapsed_fraction = settings.is_steady ? 15 : 0.15;
  }
  for (const SpeciesSettings &species : run.species)
    for (const SourceSettings &source : species.sources)
      switches.insert(switches.end(), {source.start, source.stop.value_or(0)});
  std::ranges::sort(switches);
  stops.insert(stops.end(), switches.begin(), switches.end());
  for (const Knot &knot : run.field_waveform)
    stops.push_back(knot.time);
  std::erase_if(stops, [&](const double time) { return time > settings.end * (1 - round_off); });
  stops.push_back(settings.end);
  std::ranges::sort(stops);
}

StepControl::Step StepControl::next(const Clock &clock) const
{
  Step step{};
  if (settings.step) {
    // Multiples of the step gather no round-off.
    step.size = *settings.step;
    step.end = (std::floor(clock.time / step.size * (1 + round_off)) + 1) * step.size;
  } else {
    const double elapsed = clock.time - *std::prev(std::ranges::upper_bound(switches, clock.time));
    const double wanted = std::min({std::max(first_step, elapsed_fraction * elapsed),
                                    change_per_step / clock.change_rate,
                                    settings.is_steady ? settings.end / 4 : HUGE_VAL});
    // Steps come from a discrete set, so that round-off in f cannot change them.
    step.size = first_step * std::exp2(std::floor(4 * std::log2(wanted / first_step)) / 4);
    step.end = clock.time + step.size;
  }
  const double stop = *std::ranges::upper_bound(stops.begin(), stops.end() - 1, clock.time);
  // Only a long last step shows that a state is steady.
  if (step.end + (settings.is_steady ? step.size / 2 : 0) > stop * (1 - round_off))
    step.end = stop;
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
    // A source may well outgrow its own species at once.
    double total_density = 0;
    for (const SpeciesSettings &s : settings.species)
      total_density += s.density(vertex);
    for (const BackgroundSettings &b : settings.backgrounds)
      total_density += b.density(vertex);
    for (const SpeciesSettings &s : settings.species) {
      for_each_component(s, [&](const std::string &, const Component &c) {
        populations.push_back(
            {s.mass, s.charge, c.density(vertex),
             (c.parallel_temperature(vertex) + 2 * c.perpendicular_temperature(vertex)) / 3});
      });
      largest_rate = std::max(largest_rate, s.loss_rate(vertex));
      for (const SourceSettings &source : s.sources)
        largest_rate = std::max(largest_rate, source.density(vertex) / total_density);
    }
    std::vector<Population> partners = populations;
    for (const BackgroundSettings &b : settings.backgrounds)
      partners.push_back(
          {b.mass, b.charge, b.density(vertex),
           b.temperature(vertex) > 0 ? b.temperature(vertex) : populations[0].temperature});
    for (const Population &a : populations) {
      double rate = settings.field_at(vertex).norm() * std::abs(a.charge) *
                    Constants::elementary_charge / (a.mass * std::sqrt(variance(a)));
      for (const Population &b : partners)
        rate += collision_rate(a, b,
                               settings.coulomb_logarithm ? *settings.coulomb_logarithm
                                                          : nrl_coulomb_logarithm(a, b));
      largest_rate = std::max(largest_rate, rate);
    }
  }
  return 1 / largest_rate;
}

double largest_change(const Footprints &before, const Footprints &after, const bool with_density)
{
  return maximum(
      "Landau::StepControl::largest_change", static_cast<int>(after.size()), 0,
      KOKKOS_LAMBDA(const int i) {
        const Footprint &old = before.data()[i], &now = after.data()[i];
        return now.is_empty()
                   ? 0
                   : std::fmax(
                         std::fmax((now.drift - old.drift).norm() / std::sqrt(now.mean_square()),
                                   with_density ? std::abs(now.density / old.density - 1) : 0),
                         std::fmax(
                             std::abs(now.parallel_variance / old.parallel_variance - 1),
                             std::abs(now.perpendicular_variance / old.perpendicular_variance -
                                      1)));
      });
}
} // namespace Landau
