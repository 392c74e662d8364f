#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace Landau
{
/// The places of a run's results.
class OutputDirectory
{
public:
  using Path = std::filesystem::path;

  explicit OutputDirectory(Path root) : root(std::move(root)) {}

  Path moments() const { return root / "moments.csv"; }
  Path ledger() const { return root / "ledger.csv"; }
  Path exchange() const { return root / "exchange.csv"; }
  Path summary() const { return root / "summary.json"; }
  Path checkpoint() const { return root / "checkpoint.h5"; }
  /// The state in which a run stopped early.
  Path stopped_state() const { return root / "stopped.h5"; }
  Path parameters() const { return root / "used-parameters.prm"; }
  /// A directory.
  Path vtu() const { return root / "vtu"; }

  /// Creates the directory. Results that it already has go to a new folder previous-1, previous-2,
  /// ... inside it, which is returned. For a run that goes on from @p last_step, the checkpoint
  /// and the tables up to that step also stay.
  std::optional<Path> make_room(std::optional<int> last_step = {}) const;

  /// Whether @p path is this directory's checkpoint, and its tables are there too.
  bool holds(const Path &path) const;

private:
  Path root;
};

/// Adds @p text to a file, which is created if need be. Throws an Error unless all was written.
void append_to_file(const std::filesystem::path &path, std::string_view text);
} // namespace Landau
