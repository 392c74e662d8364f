#pragma once

#include <landau/solvers/batch_layout.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
/// Many independent sparse matrices, of any sizes, laid out for BatchSolver.
///
/// Systems of one pattern share their indices. On a CPU they also share the lanes of a register,
/// where they iterate until the last has stopped, so unlike systems do better with two copies of
/// the pattern.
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

  int n_systems() const { return static_cast<int>(layout.systems.size()); }

  /// Copies @p values, which are in the order of the compressed rows.
  void set_values(const DeviceView<const double *> &values);

  void vmult(const DeviceView<double *> &dst, const DeviceView<const double *> &src) const;
  void Tvmult(const DeviceView<double *> &dst, const DeviceView<const double *> &src) const;

  /// The shared inverse is that of the mean of the matrices with one pattern.
  void solve(BatchSolver &solver, const DeviceView<double *> &x,
             const DeviceView<const double *> &b) const;

  /// The packs that one kind of team works on, as kernels see them.
  template <class Team>
  struct Data;

private:
  /// Calls work(data) for the full packs, and for the lone systems.
  template <class Work>
  void for_each_kind(const Work &work) const;

  void update_shared_inverses() const;

  BatchLayout layout;
  /// The length of the argument of set_values().
  std::size_t n_source_values = 0;

  DeviceView<BatchLayout::SystemPack *> packs;
  DeviceView<BatchLayout::System *> systems;
  DeviceView<BatchLayout::Strip *> strips;
  DeviceView<int *> strip_order, columns, places;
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
