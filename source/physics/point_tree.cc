#include <landau/physics/point_tree.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace Landau
{
namespace
{
using Node = PointTree::Node;

/// So many points make a leaf, however small the skeleton.
constexpr std::size_t least_leaf_size = 64;

struct Box
{
  Velocity centre;
  double half_width;
  int parent;
  std::vector<int> points;
};

/// The boxes of half the width that hold some of its points.
std::vector<Box> split(const Box &box, const int number, const int dim,
                       const std::vector<GridPoint> &points)
{
  std::vector<Box> children(1 << dim, {box.centre, box.half_width / 2, number, {}});
  for (int c = 0; c < std::ssize(children); ++c)
    for (int d = 0; d < dim; ++d)
      children[c].centre[axis_of(dim, d)] += (c >> d & 1 ? 0.5 : -0.5) * box.half_width;
  for (const int p : box.points) {
    int c = 0;
    for (int d = 0; d < dim; ++d)
      c |= (points[p].v[axis_of(dim, d)] > box.centre[axis_of(dim, d)]) << d;
    children[c].points.push_back(p);
  }
  std::erase_if(children, [](const Box &child) { return child.points.empty(); });
  return children;
}

/// Appends @p matrix and then its transpose, with rows that are padded to whole Packs.
void append_both_ways(std::vector<double> &entries, const HostMatrix &matrix)
{
  const int m = matrix.n_rows(), n = matrix.n_columns();
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < round_up(n, lane_width); ++j)
      entries.push_back(j < n ? matrix(i, j) : 0);
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < round_up(m, lane_width); ++i)
      entries.push_back(i < m ? matrix(i, j) : 0);
}

/// The largest distance of two boxes along an axis; not positive if they overlap.
double gap(const Node &a, const Node &b)
{
  double largest = a.low[0] - b.high[0];
  for (int d = 0; d < 3; ++d)
    largest = std::max({largest, a.low[d] - b.high[d], b.low[d] - a.high[d]});
  return largest;
}

double width(const Node &node)
{
  return node.high[2] - node.low[2];
}

/// The part of @p v that U does not depend on, if source and target share it.
Velocity free_shift(const int dim, const Velocity &v)
{
  return dim == 3 ? v : Velocity{{0, 0, v[2]}};
}

/// Nodes have the same number if one's sites are the other's, shifted and scaled by a power of two.
struct Pattern
{
  int number;
  /// Lengths that differ by less are the same.
  double resolution;
  Velocity shift;
};

std::vector<Pattern> find_patterns(const int dim, const PointTree &tree)
{
  std::map<std::vector<double>, int> numbers;
  std::vector<Pattern> patterns;
  for (const Node &node : tree.nodes) {
    const double resolution =
        std::exp2(std::round(std::log2(width(node) + node.cell_width + 1e-30)) - 38);
    const Velocity shift = free_shift(dim, tree.sites[node.first_site].v);
    std::vector<double> key;
    for (const GridPoint &site : std::span(tree.sites).subspan(node.first_site, node.n_sites))
      for (const double length :
           {site.v[0] - shift[0], site.v[1] - shift[1], site.v[2] - shift[2], site.cell_width})
        key.push_back(std::round(length / resolution));
    patterns.push_back(
        {numbers.try_emplace(std::move(key), numbers.size()).first->second, resolution, shift});
  }
  return patterns;
}
} // namespace

PointTree::PointTree(const int dim, const PointCloud &cloud, const BoxSkeleton *skeleton)
    : site_of_point(cloud.points.size())
{
  // A cube of 2^k cells from the lowest corner on, so that boxes follow the cells of a mesh.
  const Velocity size = cloud.high - cloud.low;
  double half_width = std::max({size[0], size[1], size[2]}) / 2;
  if (const double cell = std::ranges::max(cloud.points, {}, &GridPoint::cell_width).cell_width;
      cell > 0)
    half_width = cell * std::exp2(std::ceil(std::log2(half_width / cell) - 1e-9));
  const Velocity diagonal = {{1, dim == 3 ? 1. : 0., 1}};
  std::vector<Box> boxes = {
      {cloud.low + half_width * diagonal, half_width, -1, std::vector<int>(cloud.points.size())}};
  std::iota(boxes[0].points.begin(), boxes[0].points.end(), 0);

  std::map<std::vector<long>, std::size_t> transfer_of_positions;
  for (int number = 0; number < std::ssize(boxes); ++number) {
    const Box box = {boxes[number].centre, boxes[number].half_width, boxes[number].parent,
                     std::move(boxes[number].points)};
    if (number == 0 || box.half_width < boxes[number - 1].half_width)
      level_starts.push_back(number);
    Node node = {.first_site = static_cast<int>(sites.size()),
                 .parent = box.parent,
                 .first_child = static_cast<int>(boxes.size())};
    node.low = node.high = cloud.points[box.points[0]].v;
    for (const int p : box.points)
      node.cell_width = std::max(node.cell_width, cloud.points[p].cell_width);

    if (skeleton && box.points.size() > std::max(least_leaf_size, skeleton->points.size())) {
      node.low = box.centre - box.half_width * diagonal;
      node.high = box.centre + box.half_width * diagonal;
      for (const Velocity &point : skeleton->points)
        sites.push_back({box.centre + box.half_width * point, 0, 0});
      std::ranges::move(split(box, number, dim, cloud.points), std::back_inserter(boxes));
      node.n_children = static_cast<int>(boxes.size()) - node.first_child;
    } else
      for (const int p : box.points) {
        site_of_point[p] = static_cast<int>(sites.size());
        sites.push_back(cloud.points[p]);
        for (int d = 0; d < 3; ++d) {
          node.low[d] = std::min(node.low[d], sites.back().v[d]);
          node.high[d] = std::max(node.high[d], sites.back().v[d]);
        }
      }
    node.n_sites = static_cast<int>(sites.size()) - node.first_site;

    if (box.parent >= 0) {
      const Box &parent = boxes[box.parent];
      std::vector<Velocity> positions;
      std::vector<long> key;
      for (const GridPoint &site : std::span(sites).last(node.n_sites)) {
        positions.push_back((site.v - parent.centre) * (1 / parent.half_width));
        for (int d = 0; d < 3; ++d)
          key.push_back(std::lround(positions.back()[d] * 1e11));
      }
      const auto [entry, is_new] =
          transfer_of_positions.try_emplace(std::move(key), transfers.size());
      if (is_new) {
        const HostMatrix matrix = skeleton->coefficients(positions);
        append_both_ways(transfers, matrix);
      }
      node.transfer = entry->second;
    }
    nodes.push_back(node);
  }
  level_starts.push_back(static_cast<int>(nodes.size()));
}

std::vector<std::vector<int>> pair_nodes(const PointTree &targets, const PointTree &sources,
                                         const double smoothed_distance)
{
  std::vector<std::vector<int>> lists(targets.nodes.size());
  for (std::vector<std::pair<int, int>> open = {{0, 0}}; !open.empty();) {
    const auto [t, s] = open.back();
    open.pop_back();
    const Node &target = targets.nodes[t], &source = sources.nodes[s];
    const double distance = gap(target, source) * (1 + 1e-9);
    const bool is_smoothed =
        distance < smoothed_distance * std::min(target.cell_width, source.cell_width);
    const auto is_too_near = [&](const Node &node) {
      return !node.is_leaf() && (is_smoothed || distance < width(node));
    };
    if (is_too_near(target) && (!is_too_near(source) || width(target) >= width(source)))
      for (int c = target.n_children - 1; c >= 0; --c)
        open.emplace_back(target.first_child + c, s);
    else if (is_too_near(source))
      for (int c = source.n_children - 1; c >= 0; --c)
        open.emplace_back(t, source.first_child + c);
    else
      lists[t].push_back(s);
  }
  return lists;
}

std::vector<NodePairs> extract_repeated_pairs(const int dim, const PointTree &targets,
                                              const PointTree &sources,
                                              std::vector<std::vector<int>> &lists)
{
  const std::vector<Pattern> of_target = find_patterns(dim, targets),
                             of_source = find_patterns(dim, sources);
  std::map<std::array<double, 6>, NodePairs> groups;
  for (int t = 0; t < std::ssize(lists); ++t)
    for (const int s : std::exchange(lists[t], {})) {
      const Pattern &a = of_target[t], &b = of_source[s];
      const Velocity offset = (a.shift - b.shift) * (1 / std::min(a.resolution, b.resolution));
      groups[{1. * a.number, 1. * b.number, a.resolution / b.resolution, std::round(offset[0]),
              std::round(offset[1]), std::round(offset[2])}]
          .push_back({t, s, a.resolution});
    }

  std::vector<NodePairs> repeated;
  for (auto &[key, pairs] : groups)
    if (const auto [t, s, size] = pairs[0];
        pairs.size() > 1 &&
        pairs.size() * targets.nodes[t].n_sites * sources.nodes[s].n_sites > 4096)
      repeated.push_back(std::move(pairs));
    else
      for (const auto &[target, source, scale] : pairs)
        lists[target].push_back(source);
  return repeated;
}
} // namespace Landau
