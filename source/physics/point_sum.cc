#include <landau/physics/point_sum.h>

namespace Landau
{
namespace
{
constexpr int n_inputs = PointSum::n_inputs, n_outputs = PointSum::n_outputs;

/// Vertices that share one evaluation of U, if there are that many.
constexpr int block_size = 4;

/// Pairs of nodes whose inputs and outputs stay in cache.
constexpr int max_group_size = 64;

/// Gives the skeletons on the sites from @p begin to @p end the inputs of their children.
void gather_children(const PointSum::Tree &tree, double *inputs, const int begin, const int end,
                     const int n_vertices)
{
  const PointTree::Node *nodes = tree.nodes.data();
  const int *node_of_site = tree.node_of_site.data();
  const double *transfers = tree.transfers.data();
  const std::ptrdiff_t n_sites = tree.n_sites();
  for_each_index(
      "Landau::PointSum::gather_children", (end - begin) * n_vertices,
      KOKKOS_LAMBDA(const int index) {
        const int site = begin + index % (end - begin);
        const PointTree::Node &node = nodes[node_of_site[site]];
        if (node.n_children == 0)
          return;
        double *all = inputs + index / (end - begin) * n_sites * n_inputs, sums[n_inputs] = {};
        for (int c = node.first_child; c < node.first_child + node.n_children; ++c) {
          const double *row =
              transfers + nodes[c].transfer + (site - node.first_site) * nodes[c].n_sites;
          const double *own = all + std::ptrdiff_t{nodes[c].first_site} * n_inputs;
          for (int q = 0; q < nodes[c].n_sites; ++q)
            for (int k = 0; k < n_inputs; ++k)
              sums[k] += row[q] * own[q * n_inputs + k];
        }
        for (int k = 0; k < n_inputs; ++k)
          all[std::ptrdiff_t{site} * n_inputs + k] = sums[k];
      });
}

/// Adds to the sites from @p begin to @p end what their parents' skeletons have received.
void add_parents(const PointSum::Tree &tree, double *outputs, const int begin, const int end,
                 const int n_vertices)
{
  const PointTree::Node *nodes = tree.nodes.data();
  const int *node_of_site = tree.node_of_site.data();
  const double *transfers = tree.transfers.data();
  const std::ptrdiff_t n_sites = tree.n_sites();
  for_each_index(
      "Landau::PointSum::add_parents", (end - begin) * n_vertices, KOKKOS_LAMBDA(const int index) {
        const int site = begin + index % (end - begin);
        const PointTree::Node &node = nodes[node_of_site[site]], &parent = nodes[node.parent];
        double *all = outputs + index / (end - begin) * n_sites * n_outputs, sums[n_outputs] = {};
        const double *column = transfers + node.transfer + (site - node.first_site);
        const double *above = all + std::ptrdiff_t{parent.first_site} * n_outputs;
        for (int j = 0; j < parent.n_sites; ++j)
          for (int k = 0; k < n_outputs; ++k)
            sums[k] += column[j * node.n_sites] * above[j * n_outputs + k];
        for (int k = 0; k < n_outputs; ++k)
          all[std::ptrdiff_t{site} * n_outputs + k] += sums[k];
      });
}

/// The first @p n_sites of @p sites as lanes. Idle lanes repeat the first.
LANDAU_INLINE TargetPoint<Pack> load_targets(const GridPoint *sites, const int n_sites)
{
  const auto site = [&](const int lane) -> const GridPoint & {
    return sites[lane < n_sites ? lane : 0];
  };
  return {make_tensor<3>([&](const int d) {
            return make_simd([&](const int lane) { return site(lane).v[d]; });
          }),
          make_simd([&](const int lane) { return site(lane).cell_width; })};
}

template <int dim>
LANDAU_INLINE void add_diffusion(Pack (&sums)[n_outputs], const PairTensors<Pack> &u,
                                 const double *in)
{
  LANDAU_UNROLL
  for (int c = 0; c < n_symmetric(dim); ++c)
    sums[c] += u.diffusion[c] * in[0];
}

template <int dim>
LANDAU_INLINE void add_drag(Pack (&sums)[n_outputs], const PairTensors<Pack> &u, const double *in)
{
  // In 3V the two tensors are the same, which saves loads.
  LANDAU_UNROLL
  for (int i = 0; i < dim; ++i)
    sums[PointSum::first_drag + i] += sum_of<dim>([&](const int j) LANDAU_INLINE_LAMBDA {
      return (dim == 3 ? u.diffusion[symmetric_index(dim, i, j)] : u.drag[dim * i + j]) * in[1 + j];
    });
}

LANDAU_INLINE void add_lanes(double *outputs, const Pack (&sums)[n_outputs], const int n_sites)
{
  LANDAU_UNROLL
  for (int lane = 0; lane < lane_width; ++lane)
    if (lane < n_sites) {
      LANDAU_UNROLL
      for (int k = 0; k < n_outputs; ++k)
        outputs[lane * n_outputs + k] += get_lane(sums[k], lane);
    }
}

/// What the kernels below read and write.
struct Arrays
{
  LANDAU_INLINE const double *input(const std::ptrdiff_t vertex, const int site) const
  {
    return inputs + (vertex * n_sources + site) * n_inputs;
  }
  LANDAU_INLINE double *output(const std::ptrdiff_t vertex, const int site) const
  {
    return outputs + (vertex * n_targets + site) * n_outputs;
  }

  int n_targets, n_sources;
  const GridPoint *targets, *sources;
  const double *inputs;
  double *outputs;
};

/// The sums of one Task for @p n_block vertices, with its sites as lanes.
template <class Pair, int n_block>
struct SumPairs
{
  LANDAU_INLINE void operator()(const int index) const
  {
    const PointSum::Task task = tasks[index % n_tasks];
    const int vertex = first_vertex + index / n_tasks * n_block;
    const TargetPoint<Pack> target = load_targets(arrays.targets + task.first_site, task.n_sites);
    Pack sums[n_block][n_outputs] = {};
    for (int r = task.begin; r < task.end; ++r)
      for (int q = ranges[r].begin, end = ranges[r].end; q < end; ++q) {
        const PairTensors<Pack> u = pair(target, arrays.sources[q]);
        LANDAU_UNROLL
        for (int b = 0; b < n_block; ++b) {
          add_diffusion<Pair::dim>(sums[b], u, arrays.input(vertex + b, q));
          add_drag<Pair::dim>(sums[b], u, arrays.input(vertex + b, q));
        }
      }
    LANDAU_UNROLL
    for (int b = 0; b < n_block; ++b)
      add_lanes(arrays.output(vertex + b, task.first_site), sums[b], task.n_sites);
  }

  Pair pair;
  Arrays arrays;
  int first_vertex, n_tasks;
  const PointSum::Task *tasks;
  const PointSum::Range *ranges;
};

/// The sums of a Pack of target sites in all pairs of a Group, whose targets differ.
template <class Pair>
struct SumGroup
{
  /// The values of U for so many sources stay in the first cache.
  static constexpr int chunk_size = 64;

  LANDAU_INLINE void operator()(const int index) const
  {
    const int site = index * lane_width, n_sites = group.n_targets - site;
    const PointSum::NodePair *members = node_pairs + group.first;
    const TargetPoint<Pack> target =
        load_targets(arrays.targets + members[0].target + site, n_sites);
    for (int first = 0; first < group.n_sources; first += chunk_size) {
      const int count = std::min(int{chunk_size}, group.n_sources - first);
      PairTensors<Pack> u[chunk_size];
      for (int q = 0; q < count; ++q)
        u[q] = pair(target, arrays.sources[members[0].source + first + q]);
      for (int vertex = 0; vertex < n_vertices; ++vertex)
        for (int m = 0; m < group.size; ++m) {
          const double *in = arrays.input(vertex, members[m].source + first);
          Pack sums[n_outputs] = {};
          // One loop would need more than 16 registers.
          for (int q = 0; q < count; ++q)
            add_diffusion<Pair::dim>(sums, u[q], in + q * n_inputs);
          for (int q = 0; q < count; ++q)
            add_drag<Pair::dim>(sums, u[q], in + q * n_inputs);
          add_lanes(arrays.output(vertex, members[m].target + site), sums, n_sites);
        }
    }
  }

  Pair pair;
  Arrays arrays;
  int n_vertices;
  PointSum::Group group;
  const PointSum::NodePair *node_pairs;
};
} // namespace

PointSum::Tree::Tree(const PointTree &tree)
    : nodes(to_device("Landau::PointSum::nodes", tree.nodes)),
      sites(to_device("Landau::PointSum::sites", tree.sites)),
      site_of_point(to_device("Landau::PointSum::site_of_point", tree.site_of_point)),
      transfers(to_device("Landau::PointSum::transfers", tree.transfers))
{
  std::vector<int> owners;
  for (int number = 0; number < std::ssize(tree.nodes); ++number)
    owners.resize(owners.size() + tree.nodes[number].n_sites, number);
  node_of_site = to_device("Landau::PointSum::node_of_site", owners);
  for (const int number : tree.level_starts)
    level_starts.push_back(number < std::ssize(tree.nodes) ? tree.nodes[number].first_site
                                                           : n_sites());
}

PointSum::PointSum(const Interaction &interaction, const PointCloud &target_cloud,
                   const PointCloud &source_cloud, const BoxSkeleton *skeleton,
                   WorkShare work_share)
    : interaction(interaction), share(std::move(work_share))
{
  const PointTree target_tree(interaction.dim, target_cloud, skeleton),
      source_tree(interaction.dim, source_cloud, skeleton);
  targets = Tree(target_tree);
  sources = Tree(source_tree);

  std::vector<std::vector<int>> lists =
      pair_nodes(target_tree, source_tree, interaction.smoothed_distance());
  int n_tasks = 0;
  std::vector<NodePair> host_pairs;
  // A GPU's threads have no room for the values of U.
  for (const NodePairs &pairs :
       on_gpu ? std::vector<NodePairs>()
              : extract_repeated_pairs(interaction.dim, target_tree, source_tree, lists))
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const PointTree::Node &target = target_tree.nodes[pairs[k].first],
                            &source = source_tree.nodes[pairs[k].second];
      if (k % max_group_size == 0 && n_tasks++ % share.n_ranks == share.rank)
        groups.push_back(
            {target.n_sites, source.n_sites, static_cast<int>(host_pairs.size()),
             static_cast<int>(std::min<std::size_t>(max_group_size, pairs.size() - k))});
      host_pairs.push_back({target.first_site, source.first_site});
      pair_count += 1. * target.n_sites * source.n_sites;
    }
  node_pairs = to_device("Landau::PointSum::node_pairs", host_pairs);

  std::vector<Task> host_tasks;
  std::vector<Range> host_ranges;

  for (std::size_t t = 0; t < lists.size(); ++t) {
    const PointTree::Node &node = target_tree.nodes[t];
    const int begin = static_cast<int>(host_ranges.size());
    for (const int s : lists[t]) {
      const PointTree::Node &source = source_tree.nodes[s];
      if (std::ssize(host_ranges) == begin || host_ranges.back().end != source.first_site)
        host_ranges.push_back({source.first_site, source.first_site});
      host_ranges.back().end += source.n_sites;
      pair_count += 1. * node.n_sites * source.n_sites;
    }
    for (int k = 0; k < node.n_sites; k += lane_width)
      if (n_tasks++ % share.n_ranks == share.rank)
        host_tasks.push_back({node.first_site + k, std::min(lane_width, node.n_sites - k), begin,
                              static_cast<int>(host_ranges.size())});
  }
  tasks = to_device("Landau::PointSum::tasks", host_tasks);
  ranges = to_device("Landau::PointSum::ranges", host_ranges);
}

int PointSum::group_size() const
{
  // A GPU needs a million threads.
  return block_size *
         (on_gpu ? std::max(1, (1 << 20) / std::max(targets.n_sites(), sources.n_sites())) : 1);
}

double *PointSum::inputs(const int n_vertices) const
{
  return input_storage.reserve(std::size_t{n_inputs} * n_vertices * sources.n_sites());
}

const double *PointSum::sum(const int n_vertices) const
{
  double *in = inputs(n_vertices),
         *out = output_storage.reserve(std::size_t{n_outputs} * n_vertices * targets.n_sites());
  for (int level = static_cast<int>(sources.level_starts.size()) - 3; level >= 0; --level)
    gather_children(sources, in, sources.level_starts[level], sources.level_starts[level + 1],
                    n_vertices);

  const DeviceView<double *> all(out, std::size_t{n_outputs} * n_vertices * targets.n_sites());
  Kokkos::deep_copy(ExecutionSpace(), all, 0.);
  const Arrays arrays = {
      targets.n_sites(), sources.n_sites(), targets.sites.data(), sources.sites.data(), in, out};
  interaction.visit([&]<class Pair>(const Pair &pair) {
    const int n_tasks = tasks.extent_int(0), rest = n_vertices % block_size;
    for_each_index(
        "Landau::PointSum::sum_pairs", n_tasks * (n_vertices / block_size),
        SumPairs<Pair, block_size>{pair, arrays, 0, n_tasks, tasks.data(), ranges.data()});
    for_each_index(
        "Landau::PointSum::sum_pairs", n_tasks * rest,
        SumPairs<Pair, 1>{pair, arrays, n_vertices - rest, n_tasks, tasks.data(), ranges.data()});
    for (const Group &group : groups)
      for_each_index("Landau::PointSum::sum_group",
                     round_up(group.n_targets, lane_width) / lane_width,
                     SumGroup<Pair>{pair, arrays, n_vertices, group, node_pairs.data()});
  });
  if (share.n_ranks > 1) {
    std::vector<double> values = to_host(all);
    share.sum(values);
    copy_to_device(out, values.data(), values.size());
  }

  for (std::size_t level = 1; level + 1 < targets.level_starts.size(); ++level)
    add_parents(targets, out, targets.level_starts[level], targets.level_starts[level + 1],
                n_vertices);
  return out;
}
} // namespace Landau
