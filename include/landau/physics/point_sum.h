#pragma once

#include <landau/base/work_share.h>
#include <landau/physics/node_tables.h>

namespace Landau
{
/// Σ_q U(v_p − v_q) a_q and Σ_q U(v_p − v_q) b_q at all targets p, for numbers a and vectors b at
/// the sources.
///
/// With a skeleton this is a fast multipole method, in time and memory linear in the points.
/// Distant boxes act through their skeletons, so one kernel that evaluates U afresh does near and
/// far pairs alike. Without one it is the sum over all pairs.
///
/// Pairs of boxes that differ only in place and size have the same U. The most frequent ones keep
/// it in NodeTables, and on a CPU the others share one evaluation.
class PointSum
{
public:
  /// The weights of the points are not used.
  PointSum(const Interaction &interaction, const PointCloud &target_cloud,
           const PointCloud &source_cloud, const BoxSkeleton *skeleton, WorkShare share = {});

  /// How many vertices one call of sum() should take.
  int group_size() const;

  /// Zeros for the inputs of @p n_vertices vertices, as [vertex][site][input].
  double *inputs(int n_vertices) const;

  /// The outputs, as [vertex][site][output], for the inputs at the sites of the points.
  const double *sum(int n_vertices) const;

  /// The pairs of sites that one sum evaluates.
  double n_pairs() const { return pair_count; }

  /// A PointTree in device memory.
  struct Tree
  {
    Tree() = default;
    explicit Tree(const PointTree &tree);

    int n_sites() const { return sites.extent_int(0); }

    DeviceView<PointTree::Node *> nodes;
    DeviceView<GridPoint *> sites;
    DeviceView<int *> site_of_point, node_of_site;
    DeviceView<double *> transfers;
    /// The first site of each level, and then their number.
    std::vector<int> level_starts;
  };

  Tree targets, sources;

  /// Some sites of one node, which share a Pack.
  struct Task
  {
    int first_site, n_sites;
    /// Its part of the ranges.
    int begin, end;
  };

  /// Some source sites.
  struct Range
  {
    int begin, end;
  };

  /// Some of the node_pairs, with the same values of U.
  struct Group
  {
    int n_targets, n_sources, first, size;
  };

private:
  /// These deal their work out among the ranks. The first takes its pairs out of the lists.
  void plan_repeated_pairs(const PointTree &target_tree, const PointTree &source_tree,
                           std::vector<std::vector<int>> &lists, const BoxSkeleton *skeleton);
  void plan_single_pairs(const PointTree &target_tree, const PointTree &source_tree,
                         const std::vector<std::vector<int>> &lists);

  Interaction interaction;
  WorkShare share;
  /// Those of a list take about equally long.
  std::vector<DeviceView<Task *>> tasks;
  DeviceView<Range *> ranges;
  DeviceView<NodePair *> node_pairs;
  std::vector<Group> groups;
  std::vector<NodeTables> tables;
  double pair_count = 0;
  mutable Workspace<double> input_storage{"Landau::PointSum::inputs"},
      output_storage{"Landau::PointSum::outputs"}, table_work{"Landau::PointSum::table_work"};
  mutable Gemm gemm;
};
} // namespace Landau
