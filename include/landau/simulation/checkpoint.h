#pragma once

#include <landau/simulation/communicator.h>
#include <landau/simulation/step_control.h>

#include <filesystem>

/// One HDF5 file with a Case and, unless it is only a prepared case, the state of a run.
///
/// doc/program.md describes the format. A batch is a rank's share of the vertices, with scales,
/// levels and ledger; the number of ranks may differ between writing and reading. A file appears
/// under its name only once it is complete.
namespace Landau::Checkpoint
{
inline constexpr int format_version = 1;

/// Writes a prepared case. It may replace another one, but no other file.
void write_case(const std::filesystem::path &path, const Case &setup);

/// Collective. @p rejected lists this rank's vertices whose last step was not accepted. A file with
/// any such vertex keeps f for inspection, and cannot be continued.
void write(const std::filesystem::path &path, const Case &setup, const Batch &batch,
           const Clock &clock, const Communicator &communicator,
           const std::vector<int> &rejected = {});

Case read_case(const std::filesystem::path &path);

/// False for a prepared case.
bool has_state(const std::filesystem::path &path);

/// Fills @p batch, from row Batch::first_vertex on.
Clock read_state(const std::filesystem::path &path, const Batch &batch);
} // namespace Landau::Checkpoint
