#include <landau/matrix_free/colouring.h>

#include <algorithm>

namespace Landau
{
std::vector<int> colour_cells(const MeshTables &mesh)
{
  // Each cell gets the first colour that none of its unknowns has seen yet.
  std::vector<std::vector<int>> colours_of_unknown(mesh.n_dofs);
  std::vector<int> colours;
  for (const std::vector<int> &unknowns : unknowns_of_cells(mesh)) {
    std::vector<bool> is_taken;
    for (const int unknown : unknowns)
      for (const int colour : colours_of_unknown[unknown]) {
        is_taken.resize(std::max<std::size_t>(is_taken.size(), colour + 1));
        is_taken[colour] = true;
      }
    colours.push_back(static_cast<int>(std::ranges::find(is_taken, false) - is_taken.begin()));
    for (const int unknown : unknowns)
      colours_of_unknown[unknown].push_back(colours.back());
  }
  return colours;
}

std::vector<std::vector<int>> unknowns_of_cells(const MeshTables &mesh)
{
  const int n_local = mesh.dofs_per_cell();
  std::vector<std::vector<int>> unknowns(mesh.n_cells());
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    std::vector<int> &list = unknowns[cell];
    for (int i = 0; i < n_local; ++i)
      mesh.for_each_unknown(mesh.cell_dofs[cell * n_local + i],
                            [&](const int dof, double) { list.push_back(dof); });
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return unknowns;
}
} // namespace Landau
