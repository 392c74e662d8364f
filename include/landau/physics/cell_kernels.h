#pragma once

#include <landau/physics/block_kernels.h>
#include <landau/physics/coefficients.h>

#include <memory>

namespace Landau
{
/// The operator mass_factor × M + step_factor × step × A, where A is the weak form of
/// −∇·(D ∇F − K F) + ν F with the given coefficients.
struct WeakForm
{
  double mass_factor = 0;
  double step_factor = 0;
  ConstVector step;
  CoefficientData coefficients;
  /// Whether to subtract step_factor × step × the weak form of S.
  bool with_source = false;
};

/// factor × values, or zero if there are no values.
struct ScaledVector
{
  ConstVector values;
  double factor = 1;
};

/// The kernels for all species on one mesh. Only they know dimension and degree at compile time.
class CellKernels
{
public:
  /// For mesh number @p mesh of @p discretization. Throws an Error if its degree was not compiled.
  static std::unique_ptr<CellKernels> create(const Discretization &discretization, int mesh);

  virtual ~CellKernels() = default;

  /// dst = start + form × src.
  virtual void apply(Vector dst, const ScaledVector &start, const WeakForm &form, ConstVector src,
                     const Columns &columns) const = 0;

  /// dst = form × M for the Maxwellians of @p thermal, with ∇M + (x − u) M / σ² in place of ∇M.
  virtual void apply_balance(Vector dst, const WeakForm &form, ConstVector maxwellians,
                             ConstVector thermal, const Columns &columns) const = 0;

  /// Those that are fastest for a tile of @p n_vertices.
  virtual const BlockKernels &blocks(int n_vertices) const = 0;
};

/// Defined in cell_kernels.templates.h, and compiled once for each of LANDAU_KERNELS.
template <int dim, int degree>
std::unique_ptr<CellKernels> make_cell_kernels(const Discretization &discretization, int mesh);
} // namespace Landau
