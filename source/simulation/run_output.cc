#include <landau/simulation/checkpoint.h>
#include <landau/simulation/run_output.h>

namespace Landau
{
namespace
{
constexpr double checkpoint_seconds = 600;

bool is_due(const Clock &clock, const int interval)
{
  return interval > 0 && clock.step % interval == 0;
}

/// The pieces of @p batch that lie in @p chosen, without its @p rejected vertices.
std::vector<Batch> select_slices(const Batch &batch, const std::vector<VertexRange> &chosen,
                                 const std::vector<int> &rejected)
{
  std::vector<Batch> slices;
  for (const VertexRange &range : chosen) {
    const int end = std::min(range.end - batch.first_vertex, batch.n_vertices());
    for (int begin = std::max(range.begin - batch.first_vertex, 0); begin < end;) {
      const auto gap = std::lower_bound(rejected.begin(), rejected.end(), begin);
      const int stop = gap == rejected.end() ? end : std::min(*gap, end);
      if (stop > begin)
        slices.push_back(batch.slice(begin, stop));
      begin = stop + 1;
    }
  }
  return slices;
}
} // namespace

RunOutput::RunOutput(const Case &setup, BatchOperator &batch_operator, const CaseTerms &terms,
                     Batch batch, Observer *const observer)
    : setup(setup), settings(setup.settings.output), tables(setup.settings, batch_operator, terms),
      batch(std::move(batch)), observer(observer), directory(settings.directory)
{
}

void RunOutput::write_first(const Clock &clock, const bool has_tables) const
{
  if (!has_tables) {
    communicator.on_root([&] { tables.start(); });
    write_rows(clock);
  }
  observe(clock);
}

void RunOutput::write_step(const Clock &clock, const std::vector<int> &rejected,
                           const bool is_last) const
{
  const bool is_listed = is_last || std::ranges::binary_search(settings.times, clock.time);
  if (is_listed ||
      is_due(clock, settings.step_interval.value_or(setup.settings.n_vertices <= 100 ? 1 : 0)))
    write_rows(clock, rejected);
  if (is_listed || is_due(clock, settings.observation_interval))
    observe(clock, rejected);
}

bool RunOutput::is_checkpoint_due(const Clock &clock, const double seconds_since_last) const
{
  return settings.checkpoint_interval
             ? is_due(clock, *settings.checkpoint_interval)
             : settings.checkpoint && communicator.max(seconds_since_last) > checkpoint_seconds;
}

void RunOutput::write_checkpoint(const Clock &clock) const
{
  Checkpoint::write(directory.checkpoint(), setup, batch, clock, communicator);
}

void RunOutput::write_stopped(const Clock &clock, const std::vector<int> &rejected) const
{
  Checkpoint::write(directory.stopped_state(), setup, batch, clock, communicator, rejected);
}

void RunOutput::write_rows(const Clock &clock, const std::vector<int> &rejected) const
{
  communicator.in_turn([&] {
    for (const Batch &slice : select_slices(batch, settings.vertices, rejected))
      tables.append(slice, clock);
  });
}

void RunOutput::observe(const Clock &clock, const std::vector<int> &rejected) const
{
  if (observer == nullptr)
    return;
  communicator.together([&] {
    for (const Batch &slice : select_slices(batch, settings.observed_vertices, rejected))
      for (int i = 0; i < slice.n_vertices(); ++i) {
        const Batch vertex = slice.slice(i, i + 1);
        std::vector<double> scales;
        for (int g = 0; g < setup.plasma.n_grids(); ++g)
          scales.push_back(vertex.velocity_scales(setup.plasma, g)[0]);
        observer->observe(clock, vertex.first_vertex, to_host(vertex.f), scales);
      }
  });
}

void RunOutput::finish_observing() const
{
  if (observer != nullptr)
    communicator.together([&] { observer->finish(); });
}
} // namespace Landau
