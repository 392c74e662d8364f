#include <landau/simulation/parse_number.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace Landau
{
std::optional<double> parse_number(std::string_view text)
{
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  // Fortran writes 1.0D20.
  std::string digits(text);
  std::ranges::replace_if(digits, [](const char c) { return c == 'D' || c == 'd'; }, 'e');
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || *end != 0 || !std::isfinite(value))
    return std::nullopt;
  return value;
}
} // namespace Landau
