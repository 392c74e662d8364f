#include <landau/simulation/parse_number.h>

#include <charconv>
#include <cmath>

namespace Landau
{
std::optional<double> parse_number(std::string_view text)
{
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value))
    return std::nullopt;
  return value;
}
} // namespace Landau
