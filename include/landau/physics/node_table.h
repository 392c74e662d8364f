#pragma once

#include <landau/base/gemm.h>
#include <landau/physics/site_arrays.h>

namespace Landau
{
/// U between the sites of two nodes, as matrices for all pairs of nodes that are like these.
/// Between distant nodes they have low rank.
class NodeTable
{
public:
  /// Each column is right to @p tolerance times the largest.
  NodeTable(const Interaction &interaction, std::span<const GridPoint> targets,
            std::span<const GridPoint> sources, double tolerance);

  /// Adds the sums of @p n_pairs @p pairs, which are in device memory and have different targets.
  void add_sums(const SiteArrays &arrays, const NodePair *pairs, int n_pairs, Gemm &gemm,
                Workspace<double> &work) const;

  /// Some of the numbers of each of some sites, as the rows [site][component].
  struct Components
  {
    int n_sites, first, count;
  };

private:
  struct Block
  {
    Components inputs, outputs;
    FactoredMatrix matrix;
  };

  /// For D and for K.
  std::vector<Block> blocks;
};
} // namespace Landau
