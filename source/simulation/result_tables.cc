#include <landau/physics/diagnostics.h>
#include <landau/simulation/result_tables.h>

#include <array>
#include <charconv>

namespace Landau
{
namespace
{
/// Vertices whose rows are in memory at once.
constexpr int table_slab_size = 8192;
} // namespace

/// Rows that start with the step, the time, a vertex and a species.
class ResultTables::Lines
{
public:
  Lines(const Clock &clock, const Plasma &plasma) : plasma(plasma), text(std::to_string(clock.step))
  {
    add({clock.time});
    step_and_time = std::exchange(text, "");
  }

  /// Calls fill(index) to complete the row of each vertex and species, which @p index counts.
  template <class Filler>
  void for_each(const Batch &batch, const Filler &fill)
  {
    for (int index = 0; index < batch.n_vertices() * plasma.n_species(); ++index) {
      text += step_and_time + ',' +
              std::to_string(batch.first_vertex + index / plasma.n_species()) + ',' +
              plasma.species[index % plasma.n_species()].name;
      fill(index);
      text += '\n';
    }
  }

  void add(const std::initializer_list<double> values)
  {
    std::array<char, 32> digits{};
    for (const double value : values)
      text.append(1, ',').append(digits.begin(), std::to_chars(digits.begin(), digits.end(), value,
                                                               std::chars_format::scientific, 16)
                                                     .ptr);
  }

  /// In 3V only.
  void add_transverse(const Velocity &vector)
  {
    if (plasma.dimension() == 3)
      add({vector[0], vector[1]});
  }

  const Plasma &plasma;
  std::string text, step_and_time;
};

ResultTables::ResultTables(const Settings &settings, BatchOperator &batch_operator,
                           const CaseTerms &terms)
    : settings(settings), batch_operator(batch_operator), plasma(batch_operator.plasma()),
      terms(terms), directory(settings.output.directory),
      has_ledger(!terms.all.empty() || settings.has_field())
{
}

void ResultTables::start() const
{
  const auto write = [&](const std::filesystem::path &path, const std::string &columns,
                         const std::string &vector) {
    append_to_file(path,
                   "step,time,vertex,species," + columns +
                       (plasma.dimension() == 3 ? "," + vector + "_x," + vector + "_y\n" : "\n"));
  };
  write(directory.moments(),
        "density,momentum_z,energy_par,energy_perp,temperature,temperature_par,temperature_perp,"
        "current_z,heat_flux_z,entropy,negative_share,runaway_density,electric_field",
        "momentum");
  if (has_ledger)
    write(directory.ledger(), "account,density,momentum_z,energy", "momentum");
  if (settings.output.exchange)
    write(directory.exchange(), "partner,heating,friction_z", "friction");
}

void ResultTables::append(const Batch &batch, const Clock &clock) const
{
  VertexRange{0, batch.n_vertices()}.for_each_slab(table_slab_size, [&](const VertexRange &slab) {
    const Batch part = batch.slice(slab.begin, slab.end);
    const Conditions conditions =
        make_conditions(settings, {part.first_vertex, part.first_vertex + slab.size()}, clock.time);
    append_moments(part, conditions, {clock, plasma});
    if (has_ledger)
      append_ledger(part, {clock, plasma});
    if (settings.output.exchange)
      append_exchange(part, conditions, {clock, plasma});
  });
}

void ResultTables::append_moments(const Batch &batch, const Conditions &conditions,
                                  Lines lines) const
{
  const std::vector<Moments> moments = batch_operator.compute_moments(batch);
  const std::vector<Diagnostics> diagnostics =
      batch_operator.compute_diagnostics(batch, conditions);
  lines.for_each(batch, [&](const int index) {
    const Moments &m = moments[index];
    const Diagnostics &d = diagnostics[index];
    const BiMaxwellian state =
        m.bi_maxwellian(plasma.species[index % plasma.n_species()].mass, plasma.relativity());
    lines.add({m.density, m.momentum, m.parallel_energy, m.perpendicular_energy,
               state.temperature(), state.parallel_temperature, state.perpendicular_temperature,
               d.current, d.heat_flux, d.entropy, d.negative_share, d.runaway_density,
               d.electric_field});
    lines.add_transverse(m.momentum_vector());
  });
  append_to_file(directory.moments(), lines.text);
}

void ResultTables::append_ledger(const Batch &batch, Lines lines) const
{
  const std::vector<double> entries = to_host(batch.ledger);
  for (const auto &each : {std::pair(Account::field, ",field"),
                           {Account::terms, ",terms"},
                           {Account::outflow, ",outflow"}})
    lines.for_each(batch, [&](const int index) {
      const Totals gain = Totals::read(&entries[ledger_entry(index, each.first)]);
      lines.text += each.second;
      lines.add({gain.density, gain.momentum[2], gain.energy});
      lines.add_transverse(gain.momentum);
    });
  append_to_file(directory.ledger(), lines.text);
}

void ResultTables::append_exchange(const Batch &batch, const Conditions &conditions,
                                   Lines lines) const
{
  const auto add_partner = [&](const std::string &name, const std::vector<Totals> &rates) {
    lines.for_each(batch, [&](const int index) {
      lines.text += ',' + name;
      lines.add({rates[index].energy, rates[index].momentum[2]});
      lines.add_transverse(rates[index].momentum);
    });
  };
  for (int b = 0; b < plasma.n_species() && plasma.collisions != Collisions::test_particle; ++b)
    add_partner(plasma.species[b].name, batch_operator.compute_rates(batch, b, conditions));
  for (const auto &[name, term] : terms.backgrounds)
    add_partner("background " + name, batch_operator.compute_rates(batch, *term, conditions));
  append_to_file(directory.exchange(), lines.text);
}
} // namespace Landau
