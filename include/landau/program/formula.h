#pragma once

#include <landau/physics/velocity_space.h>

#include <functional>
#include <string>

namespace Landau
{
/// The function of vperp and vz, or of vx, vy and vz, that @p text gives in muparser's syntax.
/// Throws an Error that names what it cannot read.
std::function<double(const Velocity &)> parse_formula(const std::string &text, int dimension);
} // namespace Landau
