#pragma once

// Before deal.II, whose Assert macro would replace a function of GoogleMock.
#include <support/refusal.h>

#include <landau/mesh/make_tables.h>

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/mapping_q.h>
#include <deal.II/grid/grid_generator.h>

#include <random>

namespace Landau::Testing
{
template <int dim>
using Forest = dealii::parallel::distributed::Triangulation<dim>;

/// What a deal.II program sets up. Its constraints hold the hanging nodes, and are closed on
/// request.
template <int dim>
struct Space
{
  Space(const dealii::Triangulation<dim> &triangulation, const int degree, const bool close = true)
      : fe(degree), quadrature(degree + 1), dof_handler(triangulation)
  {
    dof_handler.distribute_dofs(fe);
    constraints.reinit(dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
    dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    if (close)
      constraints.close();
  }

  IndexedTables tables() const
  {
    return make_tables(mapping, dof_handler, constraints, quadrature);
  }

  /// The positions of the locally relevant degrees of freedom.
  auto support_points() const
  {
    std::map<dealii::types::global_dof_index, dealii::Point<dim>> points;
    dealii::DoFTools::map_dofs_to_support_points(mapping, dof_handler, points);
    return points;
  }

  dealii::MappingQ<dim> mapping{1};
  dealii::FE_Q<dim> fe;
  dealii::QGauss<dim> quadrature;
  dealii::DoFHandler<dim> dof_handler;
  dealii::AffineConstraints<double> constraints;
};

/// Splits the first cell and about one in four of the others, whichever rank owns them.
template <int dim>
void refine_randomly(dealii::Triangulation<dim> &triangulation, const unsigned seed)
{
  for (const auto &cell : triangulation.active_cell_iterators()) {
    const std::string id = cell->id().to_string();
    const std::size_t hash = std::hash<std::string>()(id);
    if (cell->is_locally_owned() && (id == "0_0:" || std::mt19937(hash + seed)() % 4 == 0))
      cell->set_refine_flag();
  }
  triangulation.execute_coarsening_and_refinement();
}
} // namespace Landau::Testing
