#pragma once

#include <landau/matrix_free/sparse_matrix.h>
#include <landau/physics/frozen_coefficients.h>

namespace Landau
{
class BatchSolver;

/// The species blocks of a tile, and two vectors for them.
struct BlockVectors
{
  FrozenCoefficients coefficients;
  TileAddress address;
  DeviceView<double *> dst;
  DeviceView<const double *> src;
};

/// The kernels for the blocks of all species on one mesh.
class BlockKernels
{
public:
  virtual ~BlockKernels() = default;

  /// Fills in the diagonal, for the first @p n_vertices columns.
  virtual void compute_diagonal(const FrozenCoefficients &coefficients, int n_vertices) const = 0;

  /// dst = blocks × src.
  virtual void multiply(BatchSolver &solver, const BlockVectors &vectors) const = 0;

  /// Solves blocks × dst = src in one kernel. Vertex v and the mesh's species k are system
  /// k × n_vertices + v.
  virtual void solve(BatchSolver &solver, const BlockVectors &vectors) const = 0;

  /// Writes the entries of each species' block, which has the given @p pattern, to the rows of
  /// vectors.dst from @p first_entries[species] on.
  virtual void assemble(const BlockVectors &vectors, const SparsityPattern &pattern,
                        const int *first_entries, Workspace<double> &work) const = 0;
};

/// Those of the species on a mesh.
std::vector<SpeciesLayout> layouts_on_mesh(const Discretization &discretization, int mesh);

/// Residuals are weak forms, so their norm weighs each row by the inverse of the mass diagonal.
std::vector<double> residual_weights(const Discretization &discretization, int mesh);
} // namespace Landau
