#pragma once

#include <landau/base/gemm.h>
#include <landau/physics/site_arrays.h>

namespace Landau
{
/// Pairs of nodes whose U is the same but for a factor, and the sites of the first pair.
struct LikePairs
{
  std::span<const GridPoint> targets, sources;
  std::vector<NodePair> pairs;
};

/// U between the sites of nodes, as a table of low rank for each of some kinds of LikePairs.
///
/// One product applies all right factors to all source nodes. Each target node then collects what
/// belongs to its pairs, and one product with all left factors gives its sums.
class NodeTables
{
public:
  /// Puts kinds together whose pairs join mostly the same nodes, so that little of those products
  /// is wasted. The @p kinds with the most pairs should come first. Each column of a table is right
  /// to @p tolerance times the largest.
  static std::vector<NodeTables> tabulate(const Interaction &interaction,
                                          std::span<const LikePairs> kinds, double tolerance);

  void add_sums(const SiteArrays &arrays, Gemm &gemm, Workspace<double> &work) const;

  /// Some of the numbers of each of some sites, as the rows [site][component].
  struct Components
  {
    int n_sites, first, count;
  };

  /// The source node of a target node in one kind of pair. Without one the factor is zero.
  struct Link
  {
    int source;
    double factor;
  };

  /// Where a table's columns are among the left factors, and what they act on among the rows of the
  /// inputs and their products with the right factors.
  struct Place
  {
    int first_column, first_row, rank;
  };

private:
  struct Bundle;

  NodeTables(const Interaction &interaction, const Bundle &bundle, double tolerance);

  struct Block
  {
    Components inputs, outputs;
    /// The factors of all tables, side by side and one below the other.
    DeviceMatrix<double> left, right;
    DeviceView<Place *> places;
  };

  /// The first sites of the nodes.
  DeviceView<int *> targets, sources;
  /// As [kind][target node].
  DeviceView<Link *> links;
  /// For D and for K.
  std::vector<Block> blocks;
};
} // namespace Landau
