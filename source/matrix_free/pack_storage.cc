#include <landau/matrix_free/geometry_writer.h>
#include <landau/matrix_free/hanging_patterns.h>
#include <landau/matrix_free/pack_storage.h>

#include <numeric>
#include <tuple>

namespace Landau
{
namespace
{
/// The entry of the first row, which has no terms.
constexpr int zero = -1;

/// Cells are sorted among so many neighbours, whose vector entries are in cache together.
constexpr int window = 512;

/// What the items of a CellList read and write.
class ResolvedList
{
public:
  ResolvedList(const SpaceTables &space, const CellList &list, const bool find_patterns)
      : masks(list.items.size() * space.n_components), n_local(space.dofs_per_cell()),
        n_components(space.n_components)
  {
    // A constraint to nothing or to one other unknown, as on a periodic boundary, needs no row.
    std::vector<int> entry_of_dof(space.n_dofs);
    std::iota(entry_of_dof.begin(), entry_of_dof.end(), 0);
    ConstraintRows all = space.constraints;
    all.starts.insert(all.starts.begin(), 0);
    for (int row = 1; row < all.n_rows(); ++row) {
      const int first = all.starts[row], n_terms = all.starts[row + 1] - first;
      entry_of_dof[space.constrained_dofs[row - 1]] = n_terms == 0 ? zero
                                                      : n_terms == 1 && all.weights[first] == 1
                                                          ? all.dofs[first]
                                                          : -1 - row;
    }
    entries.reserve(list.dofs.size());
    for (const int dof : list.dofs)
      entries.push_back(entry_of_dof[dof]);

    if (find_patterns && !list.items.empty()) {
      const HangingPatterns patterns(space.dim, space.degree);
      const std::size_t n_nodes = n_local / n_components;
      for (std::size_t k = 0; k < masks.size(); ++k)
        if (const std::span<int> nodes(&entries[k * n_nodes], n_nodes);
            *std::ranges::min_element(nodes) < zero)
          masks[k] = patterns.recognize(nodes, all.map(), zero);
    }
    keep_used_rows(all);
  }

  std::span<const int> entries_of(const int item) const
  {
    return {&entries[item * n_local], n_local};
  }

  int mask(const int item, const int component) const
  {
    return masks[item * n_components + component];
  }

  ConstraintRows rows;

private:
  void keep_used_rows(const ConstraintRows &all)
  {
    std::vector<int> new_entries(all.n_rows());
    new_entries[0] = rows.end_row();
    for (int &entry : entries)
      if (entry < 0) {
        int &kept = new_entries[-1 - entry];
        if (kept == 0) {
          all.map().for_each_term(entry, [&](int dof, double w) { rows.add_term(dof, w); });
          kept = rows.end_row();
        }
        entry = kept;
      }
  }

  std::vector<int> entries, masks;
  std::size_t n_local, n_components;
};

/// The items of each phase, in order.
std::array<std::vector<int>, Phases::count> sort_items(const SpaceTables &space,
                                                       const CellList &list,
                                                       const ResolvedList &resolved,
                                                       const bool is_tuned)
{
  std::array<std::vector<int>, Phases::count> phases;
  const bool has_ghosts = space.n_dofs > space.n_owned;
  const std::vector<bool> reads_ghost = space.find_ghost_readers();
  const int n_items = static_cast<int>(list.items.size());
  std::vector<bool> has_negative_entries;
  for (int item = 0; item < n_items; ++item) {
    const bool needs_ghosts =
        std::ranges::any_of(list.dofs_of(item), [&](const int dof) { return reads_ghost[dof]; });
    const int phase = needs_ghosts                        ? Phases::with_ghosts
                      : has_ghosts && 2 * item >= n_items ? 2
                                                          : 0;
    phases[phase].push_back(item);
    has_negative_entries.push_back(*std::ranges::min_element(resolved.entries_of(item)) < 0);
  }
  if (is_tuned)
    for (std::vector<int> &items : phases)
      std::ranges::stable_sort(items, {}, [&](const int item) {
        return std::tuple(list.items[item].boundary_id, item / window, list.items[item].kind,
                          resolved.mask(item, 0), static_cast<bool>(has_negative_entries[item]));
      });
  return phases;
}

template <class Number, class T>
DeviceView<Number *> upload_as(const std::string &name, const std::vector<T> &values)
{
  const std::string label = "Landau::PackStorage::" + name;
  if constexpr (std::is_same_v<Number, T>)
    return to_device(label, values);
  else
    return to_device(label, std::vector<Number>(values.begin(), values.end()));
}

/// The arrays of PackTables on the host, filled pack by pack.
template <class Number>
struct HostPacks
{
  /// Adds a pack with these items, of which the first exists unless the pack only fills a block.
  void add(const std::span<const int> lanes, const int stand_in)
  {
    const std::size_t n_lanes = lanes.size(), n_local = space.dofs_per_cell();
    PackInfo info = {.geometry = geometry.size() / n_lanes,
                     .plain_pack = static_cast<int>(packs.size()),
                     .boundary_id = list.items[stand_in].boundary_id,
                     .kind = list.items[stand_in].kind};
    std::vector<int> own(n_local * n_lanes, zero), plain = own;
    masks.resize(masks.size() + space.n_components * n_lanes);
    for (std::size_t lane = 0; lane < n_lanes && lanes[lane] >= 0; ++lane) {
      const int item = lanes[lane];
      info.kind = std::max(info.kind, list.items[item].kind);
      for (std::size_t i = 0; i < n_local; ++i) {
        own[i * n_lanes + lane] = resolved.entries_of(item)[i];
        plain[i * n_lanes + lane] = list.dofs_of(item)[i];
      }
      for (int c = 0; c < space.n_components; ++c) {
        masks[(packs.size() * space.n_components + c) * n_lanes + lane] = resolved.mask(item, c);
        info.hanging_lines |= resolved.mask(item, c);
      }
    }
    info.has_negative_entries = *std::ranges::min_element(own) < 0;
    entries.insert(entries.end(), own.begin(), own.end());
    if (plain != own) {
      info.plain_pack = n_packs + static_cast<int>(plain_entries.size() / plain.size());
      plain_entries.insert(plain_entries.end(), plain.begin(), plain.end());
    }

    for (std::size_t lane = 0; lane < n_lanes; ++lane) {
      const bool exists = lanes[lane] >= 0;
      const std::vector<double> data =
          writer.data(exists ? lanes[lane] : stand_in, info.kind, exists);
      geometry.resize((info.geometry + data.size()) * n_lanes);
      for (std::size_t k = 0; k < data.size(); ++k)
        geometry[(info.geometry + k) * n_lanes + lane] = data[k];
    }
    packs.push_back(info);
  }

  const SpaceTables &space;
  const CellList &list;
  const ResolvedList &resolved;
  const GeometryWriter &writer;
  int n_packs;

  std::vector<PackInfo> packs = {};
  std::vector<int> entries = {}, plain_entries = {}, masks = {};
  std::vector<Number> geometry = {};
};
} // namespace

template <class Number>
PackStorage<Number>::PackStorage(const SpaceTables &space, const CellList &list,
                                 const Packing &packing)
    : n_lanes(packing.n_lanes), dofs_per_cell(space.dofs_per_cell())
{
  const ResolvedList resolved(space, list, packing.is_tuned);
  const auto pad_to = [&](const int multiple) {
    items.resize(round_up(static_cast<int>(items.size()), multiple), -1);
  };
  const auto phases = sort_items(space, list, resolved, packing.is_tuned);
  for (int phase = 0; phase < Phases::count; ++phase) {
    for (const int item : phases[phase]) {
      if (!items.empty() && items.back() >= 0 &&
          list.items[items.back()].boundary_id != list.items[item].boundary_id)
        pad_to(n_lanes);
      items.push_back(item);
    }
    pad_to(n_lanes * packing.packs_per_block);
    phase_starts[phase + 1] = static_cast<int>(items.size()) / n_lanes;
  }

  const GeometryWriter writer(space, list);
  HostPacks<Number> host = {space, list, resolved, writer, n_packs()};
  for (int pack = 0, stand_in = 0; pack < n_packs(); ++pack) {
    stand_in = item(pack, 0) >= 0 ? item(pack, 0) : stand_in;
    host.add(std::span(items).subspan(pack * n_lanes, n_lanes), stand_in);
  }
  for (int first = 0; first < n_packs(); first += packing.packs_per_block) {
    const auto block = std::span(host.packs).subspan(first, packing.packs_per_block);
    const bool hangs = std::ranges::any_of(block, &PackInfo::hanging_lines);
    for (PackInfo &info : block)
      info.block_hangs = hangs;
  }
  host.entries.insert(host.entries.end(), host.plain_entries.begin(), host.plain_entries.end());

  // A kernel looks one pack ahead.
  host.entries.resize(host.entries.size() + n_lanes * dofs_per_cell);

  std::vector<double> points;
  for (const Coordinates &point : writer.points)
    points.insert(points.end(), point.begin(), point.begin() + space.dim);
  packs = upload_as<PackInfo>("packs", host.packs);
  entries = upload_as<int>("entries", host.entries);
  hanging_masks = upload_as<HangingBits<Number>>("hanging_masks", host.masks);
  geometry = upload_as<Number>("geometry", host.geometry);
  unit_weights = upload_as<Number>("unit_weights", writer.weights);
  unit_points = upload_as<Number>("unit_points", points);
  constraint_starts = upload_as<int>("constraint_starts", resolved.rows.starts);
  constraint_dofs = upload_as<int>("constraint_dofs", resolved.rows.dofs);
  constraint_weights = upload_as<Number>("constraint_weights", resolved.rows.weights);
}

template <class Number>
std::vector<std::vector<int>> PackStorage<Number>::unknowns_of_lanes() const
{
  const std::vector<int> all = to_host(entries), starts = to_host(constraint_starts),
                         dofs = to_host(constraint_dofs);
  const std::vector<Number> weights = to_host(constraint_weights);
  const ConstraintMap<Number> constraints = {starts.data(), dofs.data(), weights.data()};
  std::vector<std::vector<int>> unknowns(items.size());
  for (std::size_t k = 0; k < items.size() * dofs_per_cell; ++k)
    constraints.for_each_unknown(all[k], [&](const int dof, Number) {
      unknowns[k / n_lanes / dofs_per_cell * n_lanes + k % n_lanes].push_back(dof);
    });
  return unknowns;
}

template <class Number>
std::size_t PackStorage<Number>::memory_consumption() const
{
  const auto bytes = [](const auto &...views) { return (... + (views.size() * sizeof(views[0]))); };
  return bytes(packs, hanging_masks, entries, constraint_starts, constraint_dofs, geometry,
               unit_weights, unit_points, constraint_weights);
}

template class PackStorage<float>;
template class PackStorage<double>;
} // namespace Landau
