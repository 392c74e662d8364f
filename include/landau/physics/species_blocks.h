#pragma once

#include <landau/physics/kinetic_equation.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
/// The sparsity of the species blocks of one vertex.
class BlockPatterns
{
public:
  explicit BlockPatterns(const Discretization &discretization);

  /// The blocks of @p n_vertices vertices, one after the other on the diagonal.
  CsrPattern repeated(int n_vertices) const;

  std::vector<CsrPattern> of_mesh;
  std::vector<int> mesh_of_species;
  /// The entries of a vertex.
  int n_entries = 0;

private:
  friend class SpeciesBlocks;

  std::vector<SparsityPattern> on_device;
  DeviceView<int *> first_entries;
};

/// The matrix of a WeakForm with frozen coefficients, on one tile: a sparse block for each species
/// and vertex, which is assembled only on request.
class SpeciesBlocks
{
public:
  explicit SpeciesBlocks(const KineticEquation &equation) : equation(equation) {}

  /// With @p keep_diagonal, Jacobi's preconditioner stays that of the last blocks.
  void reinit(const WeakForm &form, const Columns &columns, bool keep_diagonal = false);

  /// A hash of the coefficients.
  std::uint64_t fingerprint() const;

  /// dst = blocks × src, in vectors that hold the tile at @p address.
  void multiply(BatchSolver &solver, const TileAddress &address, const DeviceView<double *> &dst,
                const DeviceView<const double *> &src) const;

  /// The inverse. If there is a @p report, it gets a system for each of the tile's vertices and
  /// species, in that order.
  void solve(BatchSolver &solver, const TileAddress &address, const DeviceView<double *> &dst,
             const DeviceView<const double *> &src, BatchReport *report = nullptr);

  /// Writes each vertex's share of the values of BlockPatterns::repeated(). Of @p address only the
  /// vertices count.
  void assemble(const DeviceView<double *> &values, const BlockPatterns &patterns,
                TileAddress address, Workspace<double> &work) const;

private:
  const KineticEquation &equation;
  FrozenCoefficients coefficients = {};
  int n_columns = 0;
  bool has_diagonal = false;
  Workspace<double> storage{"Landau::SpeciesBlocks::coefficients"};
};
} // namespace Landau
