#pragma once

#include <optional>
#include <string>

namespace Landau
{
/// What a name says about a species.
struct KnownSpecies
{
  /// In kg, for the atom less the missing electrons.
  double mass;
  /// In elementary charges.
  double charge;
};

/// Knows e, H, D, T, He, and an element's symbol followed by its charge state, such as C6 or W20+.
std::optional<KnownSpecies> find_known_species(const std::string &name);
} // namespace Landau
