#pragma once

#include <landau/physics/box_skeleton.h>

namespace Landau
{
/// Points in a box.
struct PointCloud
{
  std::vector<GridPoint> points;
  Velocity low, high;
};

/// A quadtree or octree of points, on the host.
///
/// Each node has a range of *sites*: a leaf its own points, and any other node the skeleton of its
/// box.
struct PointTree
{
  struct Node
  {
    int first_site, n_sites;
    int parent, first_child, n_children;
    /// The start in #transfers of the matrix (parent's site, own site) and then its transpose, with
    /// rows that are padded to whole Packs.
    std::size_t transfer;
    /// Of its box, or for a leaf of its points.
    Velocity low, high;
    /// The largest among its points.
    double cell_width;

    bool is_leaf() const { return n_children == 0; }
  };

  /// Without a @p skeleton the root is a leaf.
  PointTree(int dim, const PointCloud &cloud, const BoxSkeleton *skeleton);

  /// Level by level, from the root on.
  std::vector<Node> nodes;
  /// The first node of each level, and then their number.
  std::vector<int> level_starts;
  std::vector<GridPoint> sites;
  std::vector<int> site_of_point;
  /// Nodes whose sites lie alike in their parents share a matrix.
  std::vector<double> transfers;
};

/// For each node of @p targets, the nodes of @p sources whose sites act on its sites. Together they
/// cover each pair of points once. No skeleton is used within @p smoothed_distance times the
/// smaller cell width.
std::vector<std::vector<int>> pair_nodes(const PointTree &targets, const PointTree &sources,
                                         double smoothed_distance);

/// Two nodes, and a length that is in proportion to their size.
struct ScaledPair
{
  int target, source;
  double size;
};

using NodePairs = std::vector<ScaledPair>;

/// Takes out of such @p lists the groups of pairs that are alike but for their place and size, and
/// so have the same values of U but for a factor. In 2V only shifts along z count.
std::vector<NodePairs> extract_repeated_pairs(int dim, const PointTree &targets,
                                              const PointTree &sources,
                                              std::vector<std::vector<int>> &lists);
} // namespace Landau
