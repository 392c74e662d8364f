#include <landau/physics/constants.h>
#include <landau/program/known_species.h>

#include <array>

namespace Landau
{
namespace
{
struct Element
{
  const char *symbol;
  int atomic_number;
  /// In atomic mass units: of the isotope for hydrogen, else the standard atomic weight.
  double mass;
};

constexpr std::array<Element, 28> elements = {
    {{"H", 1, 1.00782503224}, {"D", 1, 2.01410177811}, {"T", 1, 3.01604928199},
     {"He", 2, 4.002602},     {"Li", 3, 6.94},         {"Be", 4, 9.0121831},
     {"B", 5, 10.81},         {"C", 6, 12.011},        {"N", 7, 14.007},
     {"O", 8, 15.999},        {"F", 9, 18.998403},     {"Ne", 10, 20.1797},
     {"Na", 11, 22.989769},   {"Mg", 12, 24.305},      {"Al", 13, 26.981538},
     {"Si", 14, 28.085},      {"Ar", 18, 39.948},      {"Ti", 22, 47.867},
     {"Cr", 24, 51.9961},     {"Fe", 26, 55.845},      {"Ni", 28, 58.6934},
     {"Cu", 29, 63.546},      {"Kr", 36, 83.798},      {"Mo", 42, 95.95},
     {"Sn", 50, 118.710},     {"Xe", 54, 131.293},     {"W", 74, 183.84},
     {"Au", 79, 196.96657}}};
} // namespace

std::optional<KnownSpecies> find_known_species(const std::string &name)
{
  if (name == "e")
    return KnownSpecies{Constants::electron_mass, -1};
  for (const Element &element : elements)
    for (int charge = 1; charge <= element.atomic_number; ++charge) {
      const std::string ion = element.symbol + std::to_string(charge);
      // Only the lightest elements can be taken for fully stripped.
      const bool is_bare = name == element.symbol && charge == element.atomic_number && charge <= 2;
      if (is_bare || name == ion || name == ion + "+")
        return KnownSpecies{element.mass * Constants::atomic_mass_unit -
                                charge * Constants::electron_mass,
                            static_cast<double>(charge)};
    }
  return std::nullopt;
}
} // namespace Landau
