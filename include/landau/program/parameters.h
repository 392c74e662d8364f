#pragma once

#include <landau/simulation/settings.h>

#include <functional>
#include <iosfwd>

namespace Landau
{
/// The texts that a parameter accepts.
struct ValueRule
{
  /// Completes "it must be ...".
  std::string description;
  std::function<bool(const std::string &)> accepts;
};

/// The one declaration of a key of the parameter file.
struct Parameter
{
  std::string name;
  /// An empty default means that the key may be left empty.
  std::string default_value;
  ValueRule rule;
  std::string unit;
  std::string description;
};

struct ParameterSection
{
  /// Empty for the top level. The section "Species" stands for "Species <name>" of each species,
  /// and "Component" likewise.
  std::string name;
  std::vector<Parameter> parameters;
};

/// The values of two keys, in the order of Solver and of KrylovMethod after CG.
inline const std::vector<std::string> solver_names = {"automatic", "Newton-Krylov", "Newton-Belos",
                                                      "LU"};
inline const std::vector<std::string> block_method_names = {"BiCG", "BiCGStab", "TFQMR", "GMRES"};

const std::vector<ParameterSection> &parameter_sections();

/// Writes all declarations as Markdown: the page doc/parameters.md.
void write_parameter_reference(std::ostream &out);

/// Reads "all", "none", or a list of vertices and ranges such as "0, 5, 10-19".
std::optional<std::vector<VertexRange>> parse_vertices(const std::string &text);
} // namespace Landau
