#include <landau/simulation/moment_table.h>
#include <landau/simulation/output_directory.h>

#include <array>
#include <charconv>

namespace Landau
{
namespace
{
/// Vertices whose rows are in memory at once.
constexpr int table_slab_size = 8192;

void append_number(std::string &row, const double value)
{
  std::array<char, 32> text{};
  const char *const end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, 16).ptr;
  row.append(1, ',').append(text.cbegin(), end);
}
} // namespace

void start_moment_table(const std::filesystem::path &path, const int dimension)
{
  append_to_file(path,
                 std::string("step,time,vertex,species,density,momentum_z,energy_par,energy_perp,"
                             "temperature,temperature_par,temperature_perp") +
                     (dimension == 3 ? ",momentum_x,momentum_y\n" : "\n"));
}

void append_moments(const std::filesystem::path &path, BatchOperator &batch_operator,
                    const Batch &batch, const Clock &clock)
{
  std::string step_and_time = std::to_string(clock.step);
  append_number(step_and_time, clock.time);
  std::string text;
  VertexRange{0, batch.n_vertices()}.for_each_slab(table_slab_size, [&](const VertexRange &slab) {
    const std::vector<Moments> all_moments =
        batch_operator.compute_moments(batch.slice(slab.begin, slab.end));
    auto moments = all_moments.begin();
    text.clear();
    for (int vertex = slab.begin; vertex < slab.end; ++vertex)
      for (const Species &species : batch_operator.plasma().species) {
        const Moments &m = *moments++;
        const BiMaxwellian state = m.bi_maxwellian(species.mass);
        text +=
            step_and_time + ',' + std::to_string(batch.first_vertex + vertex) + ',' + species.name;
        for (const double value :
             {m.density, m.momentum, m.parallel_energy, m.perpendicular_energy, state.temperature(),
              state.parallel_temperature, state.perpendicular_temperature})
          append_number(text, value);
        if (batch_operator.plasma().dimension() == 3)
          for (const double value : m.transverse_momentum)
            append_number(text, value);
        text += '\n';
      }
    append_to_file(path, text);
  });
}
} // namespace Landau
