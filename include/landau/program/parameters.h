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
  /// Empty for the top level.
  std::string name;
  std::vector<Parameter> parameters;
  /// What follows the name, if the section stands for one subsection for each entry of some list.
  std::string placeholder = {};
};

/// The values of two keys, in the order of Solver and of KrylovMethod after CG.
inline const std::vector<std::string> solver_names = {"automatic", "Newton-Krylov", "Newton-Belos",
                                                      "LU"};
inline const std::vector<std::string> block_method_names = {"BiCG", "BiCGStab", "TFQMR", "GMRES"};

/// In the order of Scheme and of Collisions.
inline const std::vector<std::string> scheme_names = {"extrapolated Euler", "backward Euler",
                                                      "Crank-Nicolson"};
inline const std::vector<std::string> collision_names = {"full", "linearized", "test-particle"};

const std::vector<ParameterSection> &parameter_sections();

/// Writes all declarations as Markdown: the page doc/parameters.md.
void write_parameter_reference(std::ostream &out);

/// Reads "all", "none", or a list of vertices and ranges such as "0, 5, 10-19".
std::optional<std::vector<VertexRange>> parse_vertices(const std::string &text);

/// Reads entries separated by commas, each of @p n_parts numbers separated by colons, whose first
/// numbers ascend. Gives all numbers in order.
std::optional<std::vector<double>> parse_series(const std::string &text, std::size_t n_parts);
} // namespace Landau
