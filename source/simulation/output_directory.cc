#include <landau/base/error.h>
#include <landau/simulation/output_directory.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace Landau
{
namespace fs = std::filesystem;

namespace
{
/// Leaves the header and the whole rows up to @p last_step, which come first.
void cut_table(const fs::path &path, const int last_step)
{
  std::ifstream file(path, std::ios::binary);
  std::uintmax_t size = 0;
  for (std::string line;
       std::getline(file, line) && !file.eof() && (size == 0 || std::stoi(line) <= last_step);)
    size += line.size() + 1;
  fs::resize_file(path, size);
}
} // namespace

bool OutputDirectory::holds(const Path &path) const
{
  return fs::exists(checkpoint()) && fs::exists(moments()) && fs::equivalent(path, checkpoint());
}

// What stays is never moved, so a run that is killed here can be continued too.
std::optional<fs::path> OutputDirectory::make_room(const std::optional<int> last_step) const
{
  std::error_code error;
  fs::create_directories(root, error);
  require(!error, "Cannot create the output directory ", root.string(), ": ", error.message(), ".");

  std::optional<Path> previous;
  for (const Path &result : {moments(), ledger(), exchange(), summary(), checkpoint(),
                             stopped_state(), parameters(), vtu()})
    if (fs::exists(result)) {
      for (int n = 1; !previous; ++n)
        if (const Path folder = root / ("previous-" + std::to_string(n));
            fs::create_directory(folder))
          previous = folder;
      const bool is_table = result.extension() == ".csv";
      if (last_step && (is_table || result == checkpoint() || result == parameters()))
        fs::copy_file(result, *previous / result.filename());
      else
        fs::rename(result, *previous / result.filename());
      if (last_step && is_table)
        cut_table(result, *last_step);
    }
  return previous;
}

void append_to_file(const fs::path &path, const std::string_view text)
{
  std::ofstream file(path, std::ios::app | std::ios::binary);
  file << text;
  file.close();
  if (!file)
    fail("Cannot write ", path.string(), ": ", std::strerror(errno), ".");
}
} // namespace Landau
