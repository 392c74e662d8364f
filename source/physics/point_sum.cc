#include <landau/base/pack_team.h>
#include <landau/physics/point_sum.h>

#include <bit>
#include <map>

namespace Landau
{
namespace
{
constexpr int n_inputs = SiteArrays::n_inputs, n_outputs = SiteArrays::n_outputs;

/// Vertices that share one evaluation of U, if there are that many.
constexpr int block_size = 4;

/// Pairs of nodes whose inputs and outputs stay in cache.
constexpr int max_group_size = 64;

/// A table pays if it serves so many pairs. Their entries at full rank are rationed by the point.
constexpr int least_pairs_of_table = 24, table_entries_per_point = 1400;

DeviceView<double *> zeros(Workspace<double> &storage, const std::size_t size)
{
  DeviceView<double *> values(storage.reserve(size), size);
  Kokkos::deep_copy(execution_space(), values, 0.);
  return values;
}

std::span<const GridPoint> sites_of(const PointTree &tree, const int node)
{
  return std::span(tree.sites).subspan(tree.nodes[node].first_site, tree.nodes[node].n_sites);
}

/// Adds the first @p n_sites lanes of @p sums, times a @p factor, to as many sites of @p dst.
template <int n>
LANDAU_INLINE void add_lanes(double *dst, const Pack (&sums)[n], const int n_sites,
                             const double factor = 1)
{
  LANDAU_UNROLL
  for (int lane = 0; lane < lane_width; ++lane)
    if (lane < n_sites) {
      LANDAU_UNROLL
      for (int k = 0; k < n; ++k)
        dst[lane * n + k] += factor * get_lane(sums[k], lane);
    }
}

/// The same for the total of the workers' @p sums.
template <int n>
LANDAU_INLINE void add_sums(const PackTeam &team, double *dst, Pack (&sums)[n], const int n_sites)
{
  LANDAU_UNROLL
  for (int k = 0; k < n; ++k)
    sums[k] = team.sum(sums[k]);
  if (team.is_leader())
    add_lanes(dst, sums, n_sites);
}

/// Adds to the sites of one @p level of a tree: with @p n inputs what their children hold, and with
/// @p n outputs what their parents hold.
template <int n>
void transfer(const PointSum::Tree &tree, double *values, const int level, const int n_vertices)
{
  const PointTree::Node *nodes = tree.nodes.data();
  const int *node_of_site = tree.node_of_site.data();
  const double *transfers = tree.transfers.data();
  const std::ptrdiff_t n_sites = tree.n_sites();
  const int begin = tree.level_starts[level], count = tree.level_starts[level + 1] - begin;
  // Column c × lane_width has the Pack that starts at site begin + c, if one does.
  for_each_pack<8, 4>(
      "Landau::PointSum::transfer", Columns::for_vertices(count * lane_width), n_vertices,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int index = team.vertex / lane_width, site = begin + std::min(index, count - 1);
        const PointTree::Node &node = nodes[node_of_site[site]];
        const int place = site - node.first_site, stride = round_up(node.n_sites, lane_width);
        if (place % lane_width != 0)
          return;
        constexpr bool is_upward = n == n_inputs;
        const int first = is_upward ? node.first_child : node.parent;
        double *all = values + team.task * n_sites * n;
        Pack sums[n] = {};
        for (int k = first; k < first + (is_upward ? node.n_children : 1); ++k) {
          const PointTree::Node &other = nodes[k];
          const double *matrix =
              transfers + place +
              (is_upward ? other.transfer + node.n_sites * round_up(other.n_sites, lane_width)
                         : node.transfer);
          const double *src = all + std::ptrdiff_t{other.first_site} * n;
          team.for_each(0, other.n_sites, [&](const int q) LANDAU_INLINE_LAMBDA {
            LANDAU_UNROLL
            for (int c = 0; c < n; ++c)
              sums[c] += load(matrix + q * stride) * src[q * n + c];
          });
        }
        add_sums(team, all + std::ptrdiff_t{site} * n, sums,
                 index < count ? node.n_sites - place : 0);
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
    sums[SiteArrays::first_drag + i] += sum_of<dim>([&](const int j) LANDAU_INLINE_LAMBDA {
      return (dim == 3 ? u.diffusion[symmetric_index(dim, i, j)] : u.drag[dim * i + j]) * in[1 + j];
    });
}

/// The sums of one Task for @p n_block vertices, with its sites as lanes. Workers share the
/// sources.
template <class Pair, int n_block>
struct SumPairs
{
  void run(const int n_blocks) const
  {
    for_each_pack<4>("Landau::PointSum::sum_pairs", Columns::for_vertices(n_tasks * lane_width),
                     n_blocks, *this);
  }

  LANDAU_INLINE void operator()(const PackTeam &team) const
  {
    const int index = team.vertex / lane_width, vertex = first_vertex + team.task * n_block;
    const PointSum::Task task = index < n_tasks ? tasks[index] : PointSum::Task{};
    const TargetPoint<Pack> target = load_targets(arrays.targets + task.first_site, task.n_sites);
    Pack sums[n_block][n_outputs] = {};
    for (int r = task.begin; r < task.end; ++r)
      team.for_each(ranges[r].begin, ranges[r].end, [&](const int q) LANDAU_INLINE_LAMBDA {
        const PairTensors<Pack> u = pair(target, arrays.sources[q]);
        LANDAU_UNROLL
        for (int b = 0; b < n_block; ++b) {
          add_diffusion<Pair::dim>(sums[b], u, arrays.input(vertex + b, q));
          add_drag<Pair::dim>(sums[b], u, arrays.input(vertex + b, q));
        }
      });
    LANDAU_UNROLL
    for (int b = 0; b < n_block; ++b)
      add_sums(team, arrays.output(vertex + b, task.first_site), sums[b], task.n_sites);
  }

  Pair pair;
  SiteArrays arrays;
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
    const NodePair *members = node_pairs + group.first;
    const TargetPoint<Pack> target =
        load_targets(arrays.targets + members[0].target + site, n_sites);
    for (int first = 0; first < group.n_sources; first += chunk_size) {
      const int count = std::min(int{chunk_size}, group.n_sources - first);
      PairTensors<Pack> u[chunk_size];
      for (int q = 0; q < count; ++q)
        u[q] = pair(target, arrays.sources[members[0].source + first + q]);
      for (int vertex = 0; vertex < arrays.n_vertices; ++vertex)
        for (int m = 0; m < group.size; ++m) {
          const double *in = arrays.input(vertex, members[m].source + first);
          Pack sums[n_outputs] = {};
          // One loop would need more than 16 registers.
          for (int q = 0; q < count; ++q)
            add_diffusion<Pair::dim>(sums, u[q], in + q * n_inputs);
          for (int q = 0; q < count; ++q)
            add_drag<Pair::dim>(sums, u[q], in + q * n_inputs);
          add_lanes(arrays.output(vertex, members[m].target + site), sums, n_sites,
                    members[m].factor / members[0].factor);
        }
    }
  }

  Pair pair;
  SiteArrays arrays;
  PointSum::Group group;
  const NodePair *node_pairs;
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
  plan_repeated_pairs(target_tree, source_tree, lists, skeleton);
  plan_single_pairs(target_tree, source_tree, lists);
}

void PointSum::plan_repeated_pairs(const PointTree &target_tree, const PointTree &source_tree,
                                   std::vector<std::vector<int>> &lists,
                                   const BoxSkeleton *skeleton)
{
  std::vector<NodePairs> repeated =
      extract_repeated_pairs(interaction.dim, target_tree, source_tree, lists);
  std::ranges::stable_sort(repeated, std::greater(),
                           [](const NodePairs &pairs) { return pairs.size(); });
  const int dim = interaction.dim;
  double free_entries = skeleton ? 1. * table_entries_per_point * targets.site_of_point.size() : 0;
  int n_tasks = 0;
  std::vector<NodePair> host_pairs;
  std::vector<LikePairs> tabulated;
  for (const NodePairs &pairs : repeated) {
    LikePairs kind = {
        sites_of(target_tree, pairs[0].target), sites_of(source_tree, pairs[0].source), {}};
    const int size = static_cast<int>(pairs.size()),
              n_targets = static_cast<int>(kind.targets.size()),
              n_sources = static_cast<int>(kind.sources.size());
    const double n_values = 1. * n_targets * n_sources;
    free_entries -= (n_symmetric(dim) + dim * dim) * n_values;
    const bool has_table = size >= least_pairs_of_table && free_entries >= 0;
    // A GPU's threads have no room for the values of U.
    if (on_gpu && !has_table) {
      for (const ScaledPair &pair : pairs)
        lists[pair.target].push_back(pair.source);
      continue;
    }

    for (const auto &[target, source, length] : pairs)
      kind.pairs.push_back({target_tree.nodes[target].first_site,
                            source_tree.nodes[source].first_site,
                            std::pow(length / pairs[0].size, interaction.homogeneity())});
    pair_count += size * n_values;
    if (has_table) {
      if (n_tasks++ % share.n_ranks == share.rank)
        tabulated.push_back(std::move(kind));
      continue;
    }
    for (int k = 0; k < size; k += max_group_size)
      if (n_tasks++ % share.n_ranks == share.rank)
        groups.push_back({n_targets, n_sources, static_cast<int>(host_pairs.size()) + k,
                          std::min(max_group_size, size - k)});
    host_pairs.insert(host_pairs.end(), kind.pairs.begin(), kind.pairs.end());
  }
  if (skeleton)
    tables = NodeTables::tabulate(interaction, tabulated, skeleton->tolerance / 2);
  node_pairs = to_device("Landau::PointSum::node_pairs", host_pairs);
}

void PointSum::plan_single_pairs(const PointTree &target_tree, const PointTree &source_tree,
                                 const std::vector<std::vector<int>> &lists)
{
  int n_tasks = 0;
  std::map<int, std::vector<Task>> tasks_by_length;
  std::vector<Range> host_ranges;

  for (std::size_t t = 0; t < lists.size(); ++t) {
    const PointTree::Node &node = target_tree.nodes[t];
    const int begin = static_cast<int>(host_ranges.size());
    unsigned length = 0;
    for (const int s : lists[t]) {
      const PointTree::Node &source = source_tree.nodes[s];
      if (std::ssize(host_ranges) == begin || host_ranges.back().end != source.first_site)
        host_ranges.push_back({source.first_site, source.first_site});
      host_ranges.back().end += source.n_sites;
      length += source.n_sites;
    }
    pair_count += 1. * node.n_sites * length;
    for (int k = 0; k < node.n_sites && !lists[t].empty(); k += lane_width)
      if (n_tasks++ % share.n_ranks == share.rank)
        tasks_by_length[std::bit_width(length) / 3].push_back(
            {node.first_site + k, std::min(lane_width, node.n_sites - k), begin,
             static_cast<int>(host_ranges.size())});
  }
  for (const auto &[length, list] : tasks_by_length)
    tasks.push_back(to_device("Landau::PointSum::tasks", list));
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
  return zeros(input_storage, std::size_t{n_inputs} * n_vertices * sources.n_sites()).data();
}

const double *PointSum::sum(const int n_vertices) const
{
  const DeviceView<double *> all =
      zeros(output_storage, std::size_t{n_outputs} * n_vertices * targets.n_sites());
  double *in = input_storage.reserve(0), *out = all.data();
  for (int level = static_cast<int>(sources.level_starts.size()) - 3; level >= 0; --level)
    transfer<n_inputs>(sources, in, level, n_vertices);

  const SiteArrays arrays = {n_vertices,
                             targets.n_sites(),
                             sources.n_sites(),
                             targets.sites.data(),
                             sources.sites.data(),
                             in,
                             out};
  interaction.visit([&]<class Pair>(const Pair &pair) {
    for (const DeviceView<Task *> &list : tasks) {
      const int n_tasks = list.extent_int(0), rest = n_vertices % block_size;
      SumPairs<Pair, block_size>{pair, arrays, 0, n_tasks, list.data(), ranges.data()}.run(
          n_vertices / block_size);
      SumPairs<Pair, 1>{pair, arrays, n_vertices - rest, n_tasks, list.data(), ranges.data()}.run(
          rest);
    }
    for (const Group &group : groups)
      for_each_index("Landau::PointSum::sum_group",
                     round_up(group.n_targets, lane_width) / lane_width,
                     SumGroup<Pair>{pair, arrays, group, node_pairs.data()});
  });
  for (const NodeTables &bundle : tables)
    bundle.add_sums(arrays, gemm, table_work);
  if (share.n_ranks > 1) {
    std::vector<double> values = to_host(all);
    share.sum(values);
    copy_to_device(out, values.data(), values.size());
  }

  for (int level = 1; level + 1 < std::ssize(targets.level_starts); ++level)
    transfer<n_outputs>(targets, out, level, n_vertices);
  return out;
}
} // namespace Landau
