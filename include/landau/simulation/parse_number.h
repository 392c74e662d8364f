#pragma once

#include <optional>
#include <string_view>

namespace Landau
{
/// The finite number that all of @p text spells, with a decimal point and in any locale.
std::optional<double> parse_number(std::string_view text);
} // namespace Landau
