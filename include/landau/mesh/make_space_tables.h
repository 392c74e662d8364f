#pragma once

#include <landau/matrix_free/space_tables.h>

#include <deal.II/base/partitioner.h>
#include <deal.II/base/quadrature.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/fe/mapping.h>
#include <deal.II/lac/affine_constraints.h>

namespace Landau
{
/// One rank's share of a deal.II space.
template <int dim>
struct DistributedSpace
{
  SpaceTables tables;
  /// Its ghosts are what the rank's cells read.
  std::shared_ptr<const dealii::Utilities::MPI::Partitioner> partitioner;
  /// The owned entries that other ranks read, and those of the cells that read ghosts.
  std::vector<int> border;
  /// In the order of tables.cells.
  std::vector<typename dealii::DoFHandler<dim>::cell_iterator> cells;
};

/// Flattens the locally owned active cells, or those of a multigrid @p level, and their faces on
/// the boundary. The call is collective, and all ranks throw an Error if one finds a fault.
template <int dim, class Number>
DistributedSpace<dim> make_space_tables(const dealii::Mapping<dim> &mapping,
                                        const dealii::DoFHandler<dim> &dof_handler,
                                        const dealii::AffineConstraints<Number> &constraints,
                                        const dealii::Quadrature<1> &quadrature,
                                        unsigned level = dealii::numbers::invalid_unsigned_int);
} // namespace Landau
