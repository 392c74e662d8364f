#pragma once

#include <landau/physics/discretization.h>

namespace Landau
{
/// The rows of one point in CoefficientData::pointwise.
struct Pointwise
{
  LANDAU_INLINE explicit constexpr Pointwise(const int dim)
      : drag(n_symmetric(dim)), loss(drag + dim), source(loss + 1), n_rows(source + 1)
  {
  }

  int diffusion = 0, drag, loss, source, n_rows;
};

/// The coefficients of ∂F/∂t = ∇·(D ∇F − K F) − ν F + S in mesh coordinates, as the sum of three
/// forms. One that no term uses is null and costs nothing.
struct CoefficientData
{
  /// Collision integrals (see SpeciesLayout::first_integral), and rows [species][D, K] of factors.
  /// They conserve density, momentum and energy.
  ConstVector integrals, factors;
  /// A uniform K, as rows [species][x, y, z].
  ConstVector acceleration;
  /// Anything else, as rows [species][point][D, K, ν, S].
  ConstVector pointwise;

  bool is_empty() const { return !integrals && !acceleration && !pointwise; }
};

/// The sum to which terms add. The form that a term uses also gives its share of the balances of
/// density, momentum and energy: none for integrals, and the weak form's for the other two.
class Coefficients
{
public:
  explicit Coefficients(const Discretization &discretization) : discretization(discretization) {}

  /// Starts from @p base, whose arrays are copied only if a term adds to them.
  void start(const Columns &new_columns, const CoefficientData &base = {})
  {
    columns = new_columns;
    sum = base;
  }

  /// Rows to overwrite; only the collision term does.
  Vector integrals(const ConstVector factors)
  {
    const Vector rows = integral_storage.rows(discretization.n_integral_rows, columns);
    sum.integrals = rows;
    sum.factors = factors;
    return rows;
  }

  /// Rows to add to.
  Vector acceleration()
  {
    return own(sum.acceleration, acceleration_storage, 3 * discretization.data.n_species);
  }

  Vector pointwise()
  {
    return own(sum.pointwise, pointwise_storage,
               Pointwise(discretization.data.dim).n_rows * discretization.n_points);
  }

  const CoefficientData &data() const { return sum; }

private:
  Vector own(ConstVector &current, Workspace<double> &storage, const int n_rows)
  {
    const Vector rows = storage.rows(n_rows, columns);
    if (current.data != rows.data)
      assign(rows, n_rows, columns, current);
    current = rows;
    return rows;
  }

  const Discretization &discretization;
  Columns columns;
  CoefficientData sum;
  Workspace<double> integral_storage{"Landau::Coefficients::integrals"};
  Workspace<double> acceleration_storage{"Landau::Coefficients::acceleration"};
  Workspace<double> pointwise_storage{"Landau::Coefficients::pointwise"};
};
} // namespace Landau
