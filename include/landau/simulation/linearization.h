#pragma once

#include <landau/physics/species_blocks.h>
#include <landau/simulation/batch_operator.h>
#include <landau/solvers/batch_matrix.h>

#include <deque>

namespace Landau
{
/// The linear operators of a BatchOperator at one state, for solvers of your own.
///
/// With M ∂F/∂t = C(F) = −A(F) F + S, the *Jacobian* is mass × M − stiffness × ∂C/∂F, which couples
/// the species and is dense. The *blocks* are mass × M + stiffness × A, with D and K frozen: a
/// sparse system for each vertex and species, in that order. A backward Euler step has mass = 1 and
/// stiffness = the step.
///
/// A vector is a Batch::f, seen as one array. The BatchOperator must outlive this object.
class Linearization
{
public:
  using Values = DeviceView<double *>;
  using ConstValues = DeviceView<const double *>;

  struct Factors
  {
    double mass = 0, stiffness = 1;
  };

  explicit Linearization(BatchOperator &op);

  /// Linearizes at a copy of batch.f.
  void reinit(const Batch &batch, const Factors &factors, const Conditions &conditions = {});

  /// The length of vectors.
  std::size_t size() const { return state.f.size(); }

  void apply_jacobian(const Values &dst, const ConstValues &src);

  /// These two are matrix-free. The residuals of a solve are measured in the norm of M⁻¹.
  void apply_blocks(const Values &dst, const ConstValues &src);
  BatchReport solve_blocks(const Values &dst, const ConstValues &src, const BatchControl &control);

  /// These assemble the blocks on the device. An empty matrix gets its pattern first.
  void assemble(SparseMatrix<double> &matrix);
  void assemble(BatchMatrix &matrix);

  const BlockPatterns patterns;

private:
  struct Part
  {
    TileAddress address() const;

    SpeciesBlocks blocks;
    std::vector<int> vertices;
    DeviceView<int *> vertices_on_device;
    int n_unknowns;
  };

  void assemble_values(const Values &values);
  void require_vectors(const ConstValues &dst, const ConstValues &src) const;

  BatchOperator &op;
  Batch state;
  Factors factors;
  Conditions conditions;
  std::deque<Part> parts;
  BatchSolver solver;
  Workspace<double> work{"Landau::Linearization::work"}, entries{"Landau::Linearization::entries"};
};

/// @p values as one array, in the same memory.
inline DeviceView<double *> flatten(const DeviceView<double **> &values)
{
  return DeviceView<double *>(values.data(), values.size());
}
} // namespace Landau
