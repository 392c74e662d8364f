#include <landau/base/error.h>
#include <landau/program/text.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim_all.hpp>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>

namespace Landau
{
namespace
{
bool is_utf8(const std::string &line)
{
  namespace utf = boost::locale::utf;
  for (auto next = line.begin(); next != line.end();)
    if (const utf::code_point c = utf::utf_traits<char>::decode(next, line.end());
        c == utf::illegal || c == utf::incomplete || c == 0)
      return false;
  return true;
}

/// Levenshtein's distance.
std::size_t count_edits(const std::string &from, const std::string &to)
{
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}
} // namespace

std::string read_text_file(const std::filesystem::path &path)
{
  std::ifstream file(path, std::ios::binary);
  require(file && !std::filesystem::is_directory(path), "Cannot open the file ", path.string(),
          ".");
  std::string text, line;
  for (int number = 1; std::getline(file, line); ++number) {
    require(is_utf8(line), path.native(), ", line ", number,
            ": this is not UTF-8 text. Save the file as UTF-8.");
    if (line.ends_with('\r'))
      line.pop_back();
    std::ranges::replace(line, '\r', '\n');
    text.append(line).push_back('\n');
  }
  require(file.eof(), "Cannot read the file ", path.string(), ".");
  const std::string byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark))
    text.erase(0, byte_order_mark.size());
  return text;
}

std::string nearest_word(const std::string &word, const std::vector<std::string> &candidates)
{
  std::string nearest;
  std::size_t fewest = word.size() / 2 + 1;
  for (const std::string &candidate : candidates)
    if (const std::size_t edits =
            count_edits(boost::to_lower_copy(word), boost::to_lower_copy(candidate));
        edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  return nearest;
}

std::string squeeze_spaces(const std::string &text)
{
  return boost::trim_fill_copy(text, " ");
}
} // namespace Landau
