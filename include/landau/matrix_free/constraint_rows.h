#pragma once

#include <landau/base/kokkos.h>

namespace Landau
{
/// A view of ConstraintRows, in host or device memory.
template <class Number>
struct ConstraintMap
{
  /// Calls visit(unknown, weight) for each term of row −1 − @p entry.
  LANDAU_HOST_OR_DEVICE
  template <class Visitor>
  LANDAU_INLINE void for_each_term(const int entry, const Visitor &visit) const
  {
    for (int k = starts[-1 - entry], end = starts[-entry]; k < end; ++k)
      visit(dofs[k], weights[k]);
  }

  /// The same, where an @p entry ≥ 0 stands for that unknown.
  LANDAU_HOST_OR_DEVICE
  template <class Visitor>
  LANDAU_INLINE void for_each_unknown(const int entry, const Visitor &visit) const
  {
    if (entry >= 0)
      visit(entry, Number(1));
    else
      for_each_term(entry, visit);
  }

  const int *starts;
  const int *dofs;
  const Number *weights;
};

/// Weighted sums of unknowns, in compressed rows. Tables name row r by the entry −1 − r.
struct ConstraintRows
{
  std::vector<int> starts = {0};
  std::vector<int> dofs;
  std::vector<double> weights;

  int n_rows() const { return static_cast<int>(starts.size()) - 1; }

  void add_term(const int dof, const double weight)
  {
    dofs.push_back(dof);
    weights.push_back(weight);
  }

  /// Makes a row of the terms added since the last one, and returns its entry.
  int end_row()
  {
    starts.push_back(static_cast<int>(dofs.size()));
    return -n_rows();
  }

  ConstraintMap<double> map() const { return {starts.data(), dofs.data(), weights.data()}; }

  bool operator==(const ConstraintRows &) const = default;
};
} // namespace Landau
