#include <landau/physics/point_sum.h>

namespace Landau
{
namespace
{
constexpr int n_inputs = PointSum::n_inputs, n_outputs = PointSum::n_outputs;

/// Vertices that share one evaluation of U, if there are that many.
constexpr int block_size = 4;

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

/// The sums of one Task for @p n_block vertices, with its sites as lanes.
template <class Pair, int n_block>
struct SumPairs
{
  LANDAU_INLINE void operator()(const int index) const
  {
    constexpr int dim = Pair::dim;
    const PointSum::Task task = tasks[index % n_tasks];
    const std::ptrdiff_t first_vertex = index / n_tasks * n_block;
    const auto site = [&](const int lane) -> const GridPoint & {
      return targets[task.first_site + (lane < task.n_sites ? lane : 0)];
    };
    const TargetPoint<Pack> target = {
        make_tensor<3>([&](const int d) {
          return make_simd([&](const int lane) { return site(lane).v[d]; });
        }),
        make_simd([&](const int lane) { return site(lane).cell_width; })};

    Pack sums[n_block][n_outputs] = {};
    for (int r = task.begin; r < task.end; ++r)
      for (std::ptrdiff_t q = ranges[r].begin, end = ranges[r].end; q < end; ++q) {
        const PairTensors<Pack> u = pair(target, sources[q]);
        LANDAU_UNROLL
        for (int b = 0; b < n_block; ++b) {
          const double *in = inputs + ((first_vertex + b) * n_sources + q) * n_inputs;
          LANDAU_UNROLL
          for (int c = 0; c < n_symmetric(dim); ++c)
            sums[b][c] += u.diffusion[c] * in[0];
          LANDAU_UNROLL
          for (int c = 0; c < dim * dim; ++c)
            sums[b][PointSum::first_drag + c / dim] += u.drag[c] * in[1 + c % dim];
        }
      }

    LANDAU_UNROLL
    for (int k = 0; k < n_block * n_outputs; ++k) {
      const Pack sum = sums[k / n_outputs][k % n_outputs];
      for (int lane = 0; lane < task.n_sites; ++lane)
        outputs[((first_vertex + k / n_outputs) * n_targets + task.first_site + lane) * n_outputs +
                k % n_outputs] = get_lane(sum, lane);
    }
  }

  Pair pair;
  int n_tasks, n_targets, n_sources;
  const PointSum::Task *tasks;
  const PointSum::Range *ranges;
  const GridPoint *targets, *sources;
  const double *inputs;
  double *outputs;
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

  int n_tasks = 0;
  std::vector<Task> host_tasks;
  std::vector<Range> host_ranges;
  const std::vector<std::vector<int>> lists =
      pair_nodes(target_tree, source_tree, interaction.smoothed_distance());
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

  const auto run = [&]<int n_block>(std::integral_constant<int, n_block>,
                                    const std::ptrdiff_t first, const int n_blocks) {
    interaction.visit([&]<class Pair>(const Pair &pair) {
      for_each_index("Landau::PointSum::sum_pairs", tasks.extent_int(0) * n_blocks,
                     SumPairs<Pair, n_block>{pair, tasks.extent_int(0), targets.n_sites(),
                                             sources.n_sites(), tasks.data(), ranges.data(),
                                             targets.sites.data(), sources.sites.data(),
                                             in + first * sources.n_sites() * n_inputs,
                                             out + first * targets.n_sites() * n_outputs});
    });
  };
  const DeviceView<double *> all(out, std::size_t{n_outputs} * n_vertices * targets.n_sites());
  if (share.n_ranks > 1)
    Kokkos::deep_copy(all, 0.);
  run(std::integral_constant<int, block_size>(), 0, n_vertices / block_size);
  run(std::integral_constant<int, 1>(), n_vertices - n_vertices % block_size,
      n_vertices % block_size);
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
