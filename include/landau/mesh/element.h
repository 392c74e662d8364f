#pragma once

#include <deal.II/dofs/dof_handler.h>

#include <vector>

namespace Landau
{
/// deal.II's number of each degree of freedom of a cell, as [component][node] with the first
/// direction fastest. Throws an Error unless all cells have one FE_Q on Gauss-Lobatto nodes for all
/// components.
template <int dim>
std::vector<unsigned> lexicographic_numbering(const dealii::DoFHandler<dim> &dof_handler);

template <int dim>
bool same_points(const std::vector<dealii::Point<dim>> &a, const std::vector<dealii::Point<dim>> &b)
{
  return std::ranges::equal(a, b, [](auto &x, auto &y) { return x.distance(y) < 1e-14; });
}
} // namespace Landau
