#include <landau/physics/block_kernels.h>

namespace Landau
{
std::vector<SpeciesLayout> layouts_on_mesh(const Discretization &discretization, const int mesh)
{
  std::vector<SpeciesLayout> layouts;
  for (const int a : discretization.species_on_mesh[mesh])
    layouts.push_back(discretization.species[a]);
  return layouts;
}

std::vector<double> residual_weights(const Discretization &discretization, const int mesh)
{
  const SpeciesLayout &layout = discretization.species[discretization.species_on_mesh[mesh][0]];
  std::vector<double> weights = to_host(DeviceView<const double *>(
      discretization.blocks.row_weights + layout.first_row, layout.n_rows));
  for (double &weight : weights)
    weight = 1 / weight;
  return weights;
}
} // namespace Landau
