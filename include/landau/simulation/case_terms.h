#pragma once

#include <landau/simulation/batch.h>
#include <landau/simulation/settings.h>

namespace Landau
{
/// The fields of @p settings at @p vertices.
Conditions make_conditions(const Settings &settings, const VertexRange &vertices, double time);

/// The terms that the settings of a Case ask for, on its present meshes.
struct CaseTerms
{
  explicit CaseTerms(const Case &setup);

  std::vector<std::shared_ptr<Term>> all;
  /// Those of Settings::all_backgrounds(), with their names.
  std::vector<std::pair<std::string, std::shared_ptr<Term>>> backgrounds;
};
} // namespace Landau
