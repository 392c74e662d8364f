#include <landau/simulation/case_terms.h>

namespace Landau
{
namespace
{
std::vector<Bump> list_bumps(const SourceSettings &source, const double mass, const int n_vertices)
{
  std::vector<Bump> bumps;
  for (int vertex = 0; vertex < n_vertices; ++vertex)
    bumps.push_back(source.bump(vertex, mass));
  return bumps;
}

/// Σ n Z².
Profile sum_background_ions(const Settings &settings)
{
  std::vector<double> sums(settings.n_vertices);
  for (const BackgroundSettings &b : settings.backgrounds)
    for (int vertex = 0; vertex < settings.n_vertices && b.charge > 0; ++vertex)
      sums[vertex] += b.density(vertex) * b.charge * b.charge;
  return sums;
}

PerVertex upload(const Profile &profile, const VertexRange vertices = {})
{
  if (profile.is_uniform())
    return profile(0);
  const auto first = profile.values.begin();
  return to_device(
      "Landau::profile",
      std::vector(first + vertices.begin,
                  first + std::min<std::ptrdiff_t>(vertices.end, std::ssize(profile.values))));
}

} // namespace

Conditions make_conditions(const Settings &settings, const VertexRange &vertices, const double time)
{
  return {upload(settings.electric_field, vertices),
          time,
          {upload(settings.transverse_field[0], vertices),
           upload(settings.transverse_field[1], vertices)}};
}

CaseTerms::CaseTerms(const Case &setup)
{
  const Settings &settings = setup.settings;
  for (const BackgroundSettings &b : settings.all_backgrounds()) {
    all.push_back(make_background(setup.plasma,
                                  {b.mass, b.charge, upload(b.density), upload(b.temperature)}));
    backgrounds.emplace_back(b.name, all.back());
  }
  for (int a = 0; a < std::ssize(settings.species); ++a) {
    const SpeciesSettings &species = settings.species[a];
    for (const SourceSettings &source : species.sources)
      all.push_back(make_source(a, list_bumps(source, species.mass, settings.n_vertices),
                                source.start, source.stop.value_or(HUGE_VAL)));
    if (!species.loss_rate.is_zero())
      all.push_back(make_loss(a, upload(species.loss_rate)));
    if (species.outflow_speed)
      all.push_back(make_outflow(a, *species.outflow_speed));
  }
  if (!settings.magnetic_field.is_zero())
    all.push_back(make_synchrotron(upload(settings.magnetic_field)));
  if (settings.avalanche_energy)
    all.push_back(make_avalanche(settings.electrons(), *settings.avalanche_energy));

  if (!settings.current_density.is_zero())
    all.push_back(make_ohms_law(settings.electrons(), upload(settings.current_density),
                                upload(sum_background_ions(settings))));
  if (!settings.field_waveform.empty())
    all.push_back(make_waveform(settings.field_waveform));
}
} // namespace Landau
