#pragma once

#include <landau/simulation/settings.h>

#include <filesystem>
#include <iosfwd>
#include <memory>

namespace dealii
{
class ParameterHandler;
}

namespace Landau
{
/// A parameter file, read by deal.II's ParameterHandler against parameter_sections().
class ParameterFile
{
public:
  /// Throws an Error with the line and the cause if a key or a value is wrong.
  explicit ParameterFile(std::filesystem::path path);
  ~ParameterFile();

  int degree() const;
  int dimension() const;

  /// Also reads the profiles. Throws an Error if a species lacks a required value.
  Settings settings() const;

  /// A parameter file for the same run, in any directory, with the values that @p used has from
  /// names of species and from the command line.
  std::string record(const Settings &used);

  /// Writes a commented file for electrons and deuterium with all defaults.
  static void print_defaults(std::ostream &out);

private:
  /// Empty without Profiles.
  std::filesystem::path profile_path() const;

  std::filesystem::path path;
  std::vector<std::string> species;
  std::unique_ptr<dealii::ParameterHandler> handler;
};
} // namespace Landau
