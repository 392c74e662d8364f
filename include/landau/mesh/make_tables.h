#pragma once

#include <landau/matrix_free/mesh_tables.h>

#include <deal.II/base/quadrature.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/mapping.h>
#include <deal.II/lac/affine_constraints.h>

#include <vector>

namespace Landau
{
/// The tables of a deal.II space, and the way back to its numbering.
struct IndexedTables
{
  MeshTables mesh;
  /// deal.II's global index of each unknown.
  std::vector<dealii::types::global_dof_index> dof_of_unknown;
  /// deal.II's global index of each row of the constraint map.
  std::vector<dealii::types::global_dof_index> dof_of_constraint;
};

/// Flattens a deal.II space in 2 or 3 dimensions.
///
/// The call is collective, and every rank gets the tables of the whole mesh. Their order does not
/// depend on the number of ranks or on deal.II's numbering.
///
/// All ranks throw an Error with the reason unless
/// - every mapped cell is an axis-aligned box, in any orientation;
/// - the element is FE_Q(p) on Gauss-Lobatto nodes, and @p quadrature is QGauss(p + 1);
/// - @p constraints are closed and homogeneous, and cover the hanging nodes.
template <int dim>
IndexedTables make_tables(const dealii::Mapping<dim> &mapping,
                          const dealii::DoFHandler<dim> &dof_handler,
                          const dealii::AffineConstraints<double> &constraints,
                          const dealii::Quadrature<dim> &quadrature);

/// The same for FE_Q(@p degree) on straight cells, with no constraints but the hanging nodes.
template <int dim>
MeshTables make_tables(const dealii::Triangulation<dim> &triangulation, int degree);
} // namespace Landau
