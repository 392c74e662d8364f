#pragma once

#include <landau/matrix_free/sparse_matrix.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
/// Many independent sparse matrices, of any sizes, laid out for BatchSolver.
///
/// Systems of one pattern share their indices. On a CPU they also share the lanes of a register,
/// where they iterate until the last has stopped, so unlike systems do better with two copies of
/// the pattern. A lone system takes the memory of a whole register.
class BatchMatrix
{
public:
  BatchMatrix() = default;

  /// System i has patterns[pattern_of_system[i]]. In vectors, and in the values of set_values(),
  /// the systems follow each other.
  BatchMatrix(const std::vector<CsrPattern> &patterns, const std::vector<int> &pattern_of_system);

  /// The diagonal blocks of a matrix, each given by a list of its rows, with every row in one
  /// block. Vectors and values are those of the whole matrix.
  BatchMatrix(const CsrPattern &matrix, const std::vector<std::vector<int>> &blocks);

  int n_systems() const { return static_cast<int>(host_systems.size()); }

  /// Copies @p values, which are in the order of the compressed rows.
  void set_values(const DeviceView<const double *> &values);

  void vmult(const DeviceView<double *> &dst, const DeviceView<const double *> &src) const;
  void Tvmult(const DeviceView<double *> &dst, const DeviceView<const double *> &src) const;

  /// The shared inverse is that of the mean of the matrices with one pattern.
  void solve(BatchSolver &solver, const DeviceView<double *> &x,
             const DeviceView<const double *> &b) const;

  /// The entries of neighbouring rows alternate on a GPU, so that a warp reads them together.
  static constexpr int slice_height = on_gpu ? 32 : 1;

  struct Row
  {
    /// Its first entry among the pattern's slots and in the compressed rows.
    int first_slot, first_entry;
    int length;
  };

  struct Pattern
  {
    int n_rows, n_slots;
    std::size_t first_row, first_slot, first_dense;
  };

  struct SystemPack
  {
    Pattern pattern;
    std::size_t first_value;
    int systems[lane_width];
  };

  struct System
  {
    std::size_t first_row, first_entry;
  };

  /// The matrix as kernels see it.
  struct Data;

private:
  void build(const std::vector<CsrPattern> &patterns, const std::vector<int> &pattern_of_system);
  Data data() const;
  void update_shared_inverses() const;

  std::vector<System> host_systems;
  std::vector<SystemPack> host_packs;
  std::size_t n_rows = 0, n_values = 0, n_dense = 0;
  int max_rows = 0;

  DeviceView<SystemPack *> packs;
  DeviceView<System *> systems;
  DeviceView<Row *> rows;
  /// For each pattern, its rows by falling length.
  DeviceView<int *> row_order;
  DeviceView<int *> columns;
  /// As [pack][slot][lane].
  DeviceView<double *> values;
  /// For blocks of a matrix, its row and its entry for each of ours.
  DeviceView<int *> source_rows, source_entries;
  mutable DeviceView<double *> shared_inverses;
};

/// The connected components of a matrix's graph, each in reverse Cuthill-McKee order: the blocks of
/// a BatchMatrix that loses no entry.
std::vector<std::vector<int>> connected_blocks(const CsrPattern &matrix);
} // namespace Landau
