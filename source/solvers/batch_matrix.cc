#include <landau/base/host_matrix.h>
#include <landau/solvers/batch_matrix.h>

#include <map>

namespace Landau
{
template <class TeamType>
struct BatchMatrix::Data
{
  using Team = TeamType;
  using RowValue = typename Team::RowValue;
  using SystemPack = BatchLayout::SystemPack;
  static constexpr int max_threads = 256;

  WorkShape shape() const { return {n_packs, 1, 0, max_rows, max_rows}; }
  std::size_t vector_size() const { return n_rows; }

  LANDAU_INLINE const SystemPack &pack(const Team &team) const
  {
    return packs[team.vertex / lane_width];
  }
  LANDAU_INLINE int size(const Team &team) const { return pack(team).shape.n_rows; }
  LANDAU_INLINE int system(const Team &team, const int lane) const
  {
    return pack(team).systems[lane];
  }
  LANDAU_INLINE static const double *weights(const Team &) { return nullptr; }

  LANDAU_INLINE std::ptrdiff_t position(const Team &team, const int lane, const int row) const
  {
    const std::size_t own = systems[system(team, lane)].first_row + row;
    return source_rows ? source_rows[own] : own;
  }

  /// One strip of a pack.
  struct Slots
  {
    LANDAU_INLINE int column(const int k) const { return columns[k * BatchLayout::slice_height]; }
    LANDAU_INLINE Pack value(const int k) const
    {
      return load(values + k * BatchLayout::slice_height * lane_width);
    }

    int strip, length;
    const int *columns;
    const double *values;
  };

  LANDAU_INLINE Slots slots(const SystemPack &pack, const int i) const
  {
    const BatchLayout::Strip strip = strips[pack.shape.first_strip + i];
    return {i, strip.length, columns + pack.shape.first_slot + strip.first_slot,
            values + pack.first_value + std::ptrdiff_t{strip.first_slot} * lane_width};
  }

  template <class Function>
  LANDAU_INLINE void for_each_strip(const Team &team, const Function &function) const
  {
    const SystemPack own = pack(team);
    team.for_each(0, packs_for<Team>(own.shape.n_rows), [&](const int k) {
      function(slots(own, on_gpu ? strip_order[own.shape.first_strip + k] : k));
    });
  }

  LANDAU_INLINE void vmult(const Team &team, const Lanes<double> dst, const Lanes<double> src) const
  {
    for_each_strip(team, [&](const Slots &a) {
      dst.set(a.strip, sum_in_lanes(a.length & ~3, [&](const int k) {
                return a.value(k) * Team::row({src.data, lane_width}, a.column(k));
              }));
    });
  }

  LANDAU_INLINE void Tvmult(const Team &team, const Lanes<double> dst,
                            const Lanes<double> src) const
  {
    team.for_each(0, packs_for<Team>(size(team)), [&](const int i) { dst.set(i, Pack{}); });
    team.barrier();
    for_each_strip(team, [&](const Slots &a) {
      for (int k = 0; k < a.length; ++k)
        if constexpr (Team::rows_per_pack == 1)
          dst.add(a.column(k), a.value(k) * src[a.strip]);
        else
          Team::row(dst, a.column(k)) += get_lane(team.sum(a.value(k) * src[a.strip]), 0);
    });
  }

  LANDAU_INLINE RowValue entry(const Team &team, const int row, const int column) const
  {
    const Slots a = slots(pack(team), row / Team::rows_per_pack);
    int k = 0;
    while (k < a.length && a.column(k) < column)
      ++k;
    const Pack value = k < a.length && a.column(k) == column ? a.value(k) : Pack{};
    if constexpr (Team::rows_per_pack == 1)
      return value;
    else
      return get_lane(value, row % Team::rows_per_pack);
  }

  LANDAU_INLINE const double *shared_inverse(const Team &team) const
  {
    return inverses ? inverses + pack(team).shape.first_dense : nullptr;
  }

  int n_systems, n_packs, max_rows;
  std::size_t n_rows;
  const SystemPack *packs;
  const BatchLayout::System *systems;
  const BatchLayout::Strip *strips;
  const int *strip_order, *columns, *places, *source_rows, *source_entries;
  double *values;
  const double *inverses;
};

namespace
{
constexpr int max_dense_rows = 2000;

template <class Data>
struct CopyValues
{
  LANDAU_INLINE void operator()(const typename Data::Team &team, const TeamWork &) const
  {
    const BatchLayout::SystemPack pack = matrix.pack(team);
    for (int lane = 0; lane < lane_width && pack.systems[lane] >= 0; ++lane) {
      const std::size_t first = matrix.systems[pack.systems[lane]].first_entry;
      team.for_each(0, pack.shape.n_entries, [&](const int k) {
        matrix.values[pack.first_value + matrix.places[pack.shape.first_place + k] + lane] =
            source[matrix.source_entries ? matrix.source_entries[first + k] : first + k];
      });
    }
  }

  Data matrix;
  const double *source;
};
} // namespace

BatchMatrix::BatchMatrix(const std::vector<CsrPattern> &patterns,
                         const std::vector<int> &pattern_of_system)
    : layout(patterns, pattern_of_system), n_source_values(layout.n_entries),
      packs(to_device("Landau::BatchMatrix::packs", layout.packs)),
      systems(to_device("Landau::BatchMatrix::systems", layout.systems)),
      strips(to_device("Landau::BatchMatrix::strips", layout.strips)),
      strip_order(to_device("Landau::BatchMatrix::strip_order", layout.strip_order)),
      columns(to_device("Landau::BatchMatrix::columns", layout.columns)),
      places(to_device("Landau::BatchMatrix::places", layout.places)),
      values("Landau::BatchMatrix::values", layout.n_values)
{
}

BatchMatrix::BatchMatrix(const CsrPattern &matrix, const std::vector<std::vector<int>> &blocks)
{
  matrix.validate();
  require_partition(blocks, matrix.n_rows());
  std::vector<CsrPattern> patterns;
  std::map<CsrPattern, int> numbers;
  std::vector<int> pattern_of_system, all_rows, entries, place(matrix.n_rows(), -1);
  for (const std::vector<int> &block : blocks) {
    const int first = static_cast<int>(all_rows.size());
    for (const int row : block) {
      place[row] = static_cast<int>(all_rows.size());
      all_rows.push_back(row);
    }
    CsrPattern pattern;
    for (const int row : block) {
      for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k)
        if (place[matrix.columns[k]] >= first) {
          pattern.columns.push_back(place[matrix.columns[k]] - first);
          entries.push_back(k);
        }
      pattern.end_row();
    }
    const auto [number, is_new] = numbers.try_emplace(pattern, patterns.size());
    if (is_new)
      patterns.push_back(std::move(pattern));
    pattern_of_system.push_back(number->second);
  }
  *this = BatchMatrix(patterns, pattern_of_system);
  n_source_values = matrix.columns.size();
  source_rows = to_device("Landau::BatchMatrix::source_rows", all_rows);
  source_entries = to_device("Landau::BatchMatrix::source_entries", entries);
}

template <class Work>
void BatchMatrix::for_each_kind(const Work &work) const
{
  const int n_full = packs.extent_int(0) - layout.n_lone;
  const auto run = [&]<class Team>(std::type_identity<Team>, const int first, const int count) {
    work(Data<Team>{n_systems(), count, layout.max_rows, layout.n_rows, packs.data() + first,
                    systems.data(), strips.data(), strip_order.data(), columns.data(),
                    places.data(), source_rows.data(), source_entries.data(), values.data(),
                    shared_inverses.data()});
  };
  run(std::type_identity<SystemTeam>(), 0, n_full);
  run(std::type_identity<RowTeam>(), n_full, layout.n_lone);
}

void BatchMatrix::set_values(const DeviceView<const double *> &values)
{
  require(values.size() == n_source_values, "The patterns have ", n_source_values,
          " entries, but there are ", values.size(), " values.");
  Workspace<double> none("Landau::BatchMatrix::work");
  for_each_kind([&]<class Team>(const Data<Team> &data) {
    for_each_team<Team>("Landau::BatchMatrix::set_values", data.shape(), none,
                        CopyValues<Data<Team>>{data, values.data()});
  });
  shared_inverses = {};
}

void BatchMatrix::vmult(const DeviceView<double *> &dst,
                        const DeviceView<const double *> &src) const
{
  for_each_kind([&](const auto &data) { BatchSolver().multiply(data, dst, src); });
}

void BatchMatrix::Tvmult(const DeviceView<double *> &dst,
                         const DeviceView<const double *> &src) const
{
  for_each_kind([&](const auto &data) { BatchSolver().multiply(data, dst, src, true); });
}

// Each kind fills in the report for its own systems.
void BatchMatrix::solve(BatchSolver &solver, const DeviceView<double *> &x,
                        const DeviceView<const double *> &b) const
{
  if (solver.control.preconditioner == BatchPreconditioner::shared_inverse &&
      shared_inverses.size() == 0)
    update_shared_inverses();
  for_each_kind([&](const auto &data) { solver.solve(data, x, b); });
}

void BatchMatrix::update_shared_inverses() const
{
  require(layout.max_rows <= max_dense_rows, "A shared inverse is for systems of up to ",
          max_dense_rows, " rows, but one has ", layout.max_rows, ".");
  // The sum of each pattern's finite entries.
  const std::vector<double> stored = to_host(values);
  std::vector<std::vector<double>> sums(layout.patterns.size());
  std::vector<int> n_members(sums.size());
  for (const auto &[shape, first_value, members] : layout.packs) {
    sums[shape.pattern].resize(shape.n_entries);
    for (int lane = 0; lane < lane_width && members[lane] >= 0; ++lane, ++n_members[shape.pattern])
      for (int k = 0; k < shape.n_entries; ++k)
        if (const double value = stored[first_value + layout.places[shape.first_place + k] + lane];
            std::isfinite(value))
          sums[shape.pattern][k] += value;
  }

  std::vector<double> inverses;
  for (std::size_t p = 0; p < sums.size(); ++p) {
    const CsrPattern &pattern = layout.patterns[p];
    const int n = pattern.n_rows();
    // Transposed, so that its inverse is stored by columns.
    HostMatrix mean(n, n);
    if (n_members[p] > 0 && n > 0) {
      for (int i = 0; i < n; ++i)
        for (int k = pattern.row_starts[i]; k < pattern.row_starts[i + 1]; ++k)
          mean(pattern.columns[k], i) = sums[p][k] / n_members[p];
      mean.invert();
    }
    for (int k = 0; k < n * n; ++k)
      inverses.push_back(mean(k / n, k % n));
  }
  shared_inverses = to_device("Landau::BatchMatrix::shared_inverses", inverses);
}
} // namespace Landau
