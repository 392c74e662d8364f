#include <landau/base/host_matrix.h>
#include <landau/solvers/batch_matrix.h>

#include <map>
#include <numeric>

namespace Landau
{
namespace
{
/// Zeros fill a row up to whole steps of sum_in_lanes().
LANDAU_INLINE int padded(const int length)
{
  return (length + 3) & ~3;
}
} // namespace

struct BatchMatrix::Data
{
  using Team = SystemTeam;

  WorkShape shape() const { return {n_packs, 1, 0, max_rows}; }
  std::size_t vector_size() const { return n_rows; }

  LANDAU_INLINE const SystemPack &pack(const Team &team) const
  {
    return packs[team.vertex / lane_width];
  }
  LANDAU_INLINE int size(const Team &team) const { return pack(team).pattern.n_rows; }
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

  /// The entries of one row of a pack.
  struct Entries
  {
    LANDAU_INLINE int column(const int k) const { return columns[k * slice_height]; }
    LANDAU_INLINE double *address(const int k) const
    {
      return values + k * slice_height * lane_width;
    }
    LANDAU_INLINE Pack value(const int k) const { return load(address(k)); }

    int index;
    Row row;
    const int *columns;
    double *values;
  };

  LANDAU_INLINE Entries entries(const SystemPack &pack, const int i) const
  {
    const Row row = rows[pack.pattern.first_row + i];
    return {i, row, columns + pack.pattern.first_slot + row.first_slot,
            values + pack.first_value + std::ptrdiff_t{row.first_slot} * lane_width};
  }

  template <class Function>
  LANDAU_INLINE void for_each_row(const Team &team, const Function &function) const
  {
    const SystemPack own = pack(team);
    team.for_each(0, own.pattern.n_rows, [&](const int k) {
      function(entries(own, on_gpu ? row_order[own.pattern.first_row + k] : k));
    });
  }

  LANDAU_INLINE void vmult(const Team &team, const Lanes<double> dst, const Lanes<double> src) const
  {
    for_each_row(team, [&](const Entries &a) {
      dst.set(a.index, sum_in_lanes(padded(a.row.length), [&](const int k) {
                return a.value(k) * load(src.data + a.column(k) * lane_width);
              }));
    });
  }

  LANDAU_INLINE void Tvmult(const Team &team, const Lanes<double> dst,
                            const Lanes<double> src) const
  {
    team.for_each(0, size(team), [&](const int i) { dst.set(i, Pack{}); });
    team.barrier();
    for_each_row(team, [&](const Entries &a) {
      for (int k = 0; k < a.row.length; ++k)
        dst.add(a.column(k), a.value(k) * src[a.index]);
    });
  }

  LANDAU_INLINE Pack entry(const Team &team, const int row, const int column) const
  {
    const Entries a = entries(pack(team), row);
    Pack sum = {};
    for (int k = 0; k < a.row.length; ++k)
      if (a.column(k) == column)
        sum += a.value(k);
    return sum;
  }

  LANDAU_INLINE const double *shared_inverse(const Team &team) const
  {
    return inverses ? inverses + pack(team).pattern.first_dense : nullptr;
  }

  int n_systems, n_packs, max_rows;
  std::size_t n_rows;
  const SystemPack *packs;
  const System *systems;
  const Row *rows;
  const int *row_order, *columns, *source_rows, *source_entries;
  double *values;
  const double *inverses;
};

namespace
{
constexpr int max_dense_rows = 2000;

struct CopyValues
{
  LANDAU_INLINE void operator()(const SystemTeam &team, const TeamWork &) const
  {
    // Idle lanes repeat the first, so that they are as regular as it.
    std::size_t firsts[lane_width];
    for (int lane = 0; lane < lane_width; ++lane)
      firsts[lane] =
          matrix.systems[matrix.system(team, matrix.system(team, lane) < 0 ? 0 : lane)].first_entry;
    matrix.for_each_row(team, [&](const BatchMatrix::Data::Entries &a) {
      for (int k = 0; k < a.row.length; ++k)
        store(a.address(k), make_simd([&](const int lane) {
                const std::size_t own = firsts[lane] + a.row.first_entry + k;
                return source[matrix.source_entries ? matrix.source_entries[own] : own];
              }));
    });
  }

  BatchMatrix::Data matrix;
  const double *source;
};

/// Appends the rows of @p pattern in slices, and returns the number of their slots.
int lay_out(const CsrPattern &pattern, std::vector<BatchMatrix::Row> &rows,
            std::vector<int> &row_order, std::vector<int> &columns)
{
  constexpr int height = BatchMatrix::slice_height;
  const auto length = [&](const int i) {
    return pattern.row_starts[i + 1] - pattern.row_starts[i];
  };
  std::vector<int> order(pattern.n_rows());
  std::iota(order.begin(), order.end(), 0);
  if (height > 1)
    std::ranges::stable_sort(order, std::greater(), length);
  row_order.insert(row_order.end(), order.begin(), order.end());

  const std::size_t first_row = rows.size(), first_slot = columns.size();
  rows.resize(first_row + order.size());
  for (int k = 0, slice = 0; k < pattern.n_rows(); ++k) {
    const int i = order[k];
    if (k % height == 0) {
      slice = static_cast<int>(columns.size() - first_slot);
      columns.resize(columns.size() + height * padded(length(i)));
    }
    rows[first_row + i] = {slice + k % height, pattern.row_starts[i], length(i)};
    for (int j = 0; j < padded(length(i)); ++j)
      columns[first_slot + slice + k % height + j * height] =
          pattern.columns[pattern.row_starts[i] + std::min(j, length(i) - 1)];
  }
  return static_cast<int>(columns.size() - first_slot);
}
} // namespace

BatchMatrix::BatchMatrix(const std::vector<CsrPattern> &patterns,
                         const std::vector<int> &pattern_of_system)
{
  build(patterns, pattern_of_system);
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
  build(patterns, pattern_of_system);
  n_values = matrix.columns.size();
  source_rows = to_device("Landau::BatchMatrix::source_rows", all_rows);
  source_entries = to_device("Landau::BatchMatrix::source_entries", entries);
}

void BatchMatrix::build(const std::vector<CsrPattern> &patterns,
                        const std::vector<int> &pattern_of_system)
{
  std::vector<std::vector<int>> groups(patterns.size());
  for (const int p : pattern_of_system) {
    require(p >= 0 && p < std::ssize(patterns), "System ", n_systems(), " names pattern ", p,
            " of ", patterns.size(), ".");
    groups[p].push_back(n_systems());
    host_systems.push_back({n_rows, n_values});
    n_rows += patterns[p].n_rows();
    n_values += patterns[p].columns.size();
  }

  std::vector<Row> host_rows;
  std::vector<int> order, host_columns;
  std::size_t n_stored = 0;
  for (std::size_t p = 0; p < patterns.size(); ++p) {
    const CsrPattern &source = patterns[p];
    const std::vector<int> &members = groups[p];
    source.validate();
    Pattern pattern = {source.n_rows(), 0, host_rows.size(), host_columns.size(), n_dense};
    pattern.n_slots = lay_out(source, host_rows, order, host_columns);
    n_dense += static_cast<std::size_t>(pattern.n_rows) * pattern.n_rows;
    max_rows = std::max(max_rows, pattern.n_rows);
    for (std::size_t first = 0; first < members.size(); first += lane_width) {
      SystemPack &pack = host_packs.emplace_back(SystemPack{pattern, n_stored, {}});
      for (std::size_t lane = 0; lane < lane_width; ++lane)
        pack.systems[lane] = first + lane < members.size() ? members[first + lane] : -1;
      n_stored += static_cast<std::size_t>(pattern.n_slots) * lane_width;
    }
  }
  packs = to_device("Landau::BatchMatrix::packs", host_packs);
  systems = to_device("Landau::BatchMatrix::systems", host_systems);
  rows = to_device("Landau::BatchMatrix::rows", host_rows);
  row_order = to_device("Landau::BatchMatrix::row_order", order);
  columns = to_device("Landau::BatchMatrix::columns", host_columns);
  values = DeviceView<double *>("Landau::BatchMatrix::values", n_stored);
}

BatchMatrix::Data BatchMatrix::data() const
{
  return {n_systems(),
          packs.extent_int(0),
          max_rows,
          n_rows,
          packs.data(),
          systems.data(),
          rows.data(),
          row_order.data(),
          columns.data(),
          source_rows.data(),
          source_entries.data(),
          values.data(),
          shared_inverses.data()};
}

void BatchMatrix::set_values(const DeviceView<const double *> &values)
{
  require(values.size() == n_values, "The patterns have ", n_values, " entries, but there are ",
          values.size(), " values.");
  Workspace<double> none("Landau::BatchMatrix::work");
  for_each_team<SystemTeam>("Landau::BatchMatrix::set_values", data().shape(), none,
                            CopyValues{data(), values.data()});
  shared_inverses = {};
}

void BatchMatrix::vmult(const DeviceView<double *> &dst,
                        const DeviceView<const double *> &src) const
{
  BatchSolver().multiply(data(), dst, src);
}

void BatchMatrix::Tvmult(const DeviceView<double *> &dst,
                         const DeviceView<const double *> &src) const
{
  BatchSolver().multiply(data(), dst, src, true);
}

void BatchMatrix::solve(BatchSolver &solver, const DeviceView<double *> &x,
                        const DeviceView<const double *> &b) const
{
  if (solver.control.preconditioner == BatchPreconditioner::shared_inverse &&
      shared_inverses.size() == 0)
    update_shared_inverses();
  solver.solve(data(), x, b);
}

void BatchMatrix::update_shared_inverses() const
{
  require(max_rows <= max_dense_rows, "A shared inverse is for systems of up to ", max_dense_rows,
          " rows, but one has ", max_rows, ".");
  const std::vector<Row> host_rows = to_host(rows);
  const std::vector<int> host_columns = to_host(columns);
  const std::vector<double> host_values = to_host(values);
  std::vector<double> inverses(n_dense);
  for (auto pack = host_packs.begin(); pack != host_packs.end();) {
    const Pattern pattern = pack->pattern;
    // The sum of the members' finite entries, transposed so that its inverse is stored by columns.
    HostMatrix sum(pattern.n_rows, pattern.n_rows);
    int n_members = 0;
    for (; pack != host_packs.end() && pack->pattern.first_row == pattern.first_row &&
           pack->pattern.n_rows == pattern.n_rows;
         ++pack)
      for (int lane = 0; lane < lane_width && pack->systems[lane] >= 0; ++lane, ++n_members)
        for (int i = 0; i < pattern.n_rows; ++i)
          for (int k = 0; k < host_rows[pattern.first_row + i].length; ++k) {
            const std::size_t slot = host_rows[pattern.first_row + i].first_slot + k * slice_height;
            if (const double value = host_values[pack->first_value + slot * lane_width + lane];
                std::isfinite(value))
              sum(host_columns[pattern.first_slot + slot], i) += value;
          }
    if (pattern.n_rows > 0)
      sum.invert();
    for (int k = 0; k < pattern.n_rows * pattern.n_rows; ++k)
      inverses[pattern.first_dense + k] = n_members * sum(k / pattern.n_rows, k % pattern.n_rows);
  }
  shared_inverses = to_device("Landau::BatchMatrix::shared_inverses", inverses);
}
} // namespace Landau
