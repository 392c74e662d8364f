#include <landau/base/error.h>
#include <landau/simulation/output_directory.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace Landau
{
namespace fs = std::filesystem;

std::optional<fs::path> OutputDirectory::make_room() const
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
      fs::rename(result, *previous / result.filename());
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
