#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace Landau
{
/// The contents of a UTF-8 file, without a byte order mark and with LF for CR or CRLF. Throws an
/// Error that names the first line in another encoding.
std::string read_text_file(const std::filesystem::path &path);

/// The candidate that takes the fewest edits to reach from @p word, whatever the letter case; empty
/// if none is near.
std::string nearest_word(const std::string &word, const std::vector<std::string> &candidates);

/// @p text with single spaces between its words, and none around them.
std::string squeeze_spaces(const std::string &text);
} // namespace Landau
