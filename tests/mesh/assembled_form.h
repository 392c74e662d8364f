#pragma once

#include "space.h"

#include <deal.II/fe/fe_system.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/numerics/vector_tools_boundary.h>

namespace Landau::Testing
{
using DistributedVector = dealii::LinearAlgebra::distributed::Vector<double>;

/// A bilinear form whose cell matrices deal.II's FEValues assembles.
template <int dim>
class AssembledForm
{
public:
  /// The values and gradients of all components, or what they are tested with.
  struct Jet
  {
    std::array<double, 3> value = {};
    std::array<dealii::Tensor<1, dim>, 3> gradient = {};
  };

  struct Place
  {
    dealii::Point<dim> x;
    bool is_on_boundary = false;
    dealii::Tensor<1, dim> normal = {};
    unsigned boundary_id = 0;
  };

  /// Hanging nodes are constrained. Add other constraints, and close them.
  AssembledForm(const dealii::Triangulation<dim> &triangulation, const int degree,
                const int n_components)
      : fe(dealii::FE_Q<dim>(degree), n_components), dof_handler(triangulation),
        quadrature(dealii::QGauss<1>(degree + 1))
  {
    dof_handler.distribute_dofs(fe);
    constraints.reinit(dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
    dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  }

  /// Its ghosts are not those of MatrixFree.
  DistributedVector make_vector() const
  {
    return {dof_handler.locally_owned_dofs(), constraints.get_local_lines(),
            dof_handler.get_communicator()};
  }

  /// Calls visit(matrix, indices) for each owned cell.
  template <class Visitor>
  void for_each_cell_matrix(const Visitor &visit) const
  {
    const auto flags = dealii::update_values | dealii::update_gradients |
                       dealii::update_JxW_values | dealii::update_quadrature_points;
    dealii::FEValues<dim> in_cell(mapping, fe, dealii::Quadrature<dim>(quadrature), flags);
    dealii::FEFaceValues<dim> on_face(mapping, fe, face_quadrature(),
                                      flags | dealii::update_normal_vectors);
    std::vector<dealii::types::global_dof_index> dofs(fe.dofs_per_cell);
    for (const auto &cell : dof_handler.active_cell_iterators()) {
      if (!cell->is_locally_owned())
        continue;
      dealii::FullMatrix<double> matrix(dofs.size());
      in_cell.reinit(cell);
      add(matrix, in_cell, {});
      for (const unsigned face : cell->face_indices())
        if (with_boundary && cell->at_boundary(face) && !cell->has_periodic_neighbor(face)) {
          on_face.reinit(cell, face);
          add(matrix, on_face,
              {.is_on_boundary = true, .boundary_id = cell->face(face)->boundary_id()});
        }
      cell->get_dof_indices(dofs);
      visit(matrix, dofs);
    }
  }

  /// The product with zeros in the constrained rows. @p src needs its constrained and ghost
  /// entries.
  DistributedVector multiply(const DistributedVector &src) const
  {
    DistributedVector dst = make_vector();
    dealii::Vector<double> x(fe.dofs_per_cell), y(fe.dofs_per_cell);
    for_each_cell_matrix([&](const dealii::FullMatrix<double> &matrix, const auto &dofs) {
      src.extract_subvector_to(dofs.begin(), dofs.end(), x.begin());
      matrix.vmult(y, x);
      constraints.distribute_local_to_global(y, dofs, dst);
    });
    dst.compress(dealii::VectorOperation::add);
    return dst;
  }

  dealii::MappingQ<dim> mapping{2};
  dealii::FESystem<dim> fe;
  dealii::DoFHandler<dim> dof_handler;
  dealii::AffineConstraints<double> constraints;
  dealii::Quadrature<1> quadrature;
  std::function<Jet(const Jet &, const Place &)> integrand;
  bool with_boundary = false;

private:
  dealii::Quadrature<dim - 1> face_quadrature() const
  {
    if constexpr (dim == 1)
      return dealii::QGauss<0>(1);
    else
      return dealii::Quadrature<dim - 1>(quadrature);
  }

  void add(dealii::FullMatrix<double> &matrix, const dealii::FEValuesBase<dim> &phi,
           Place place) const
  {
    const unsigned n_rows = fe.n_components() * (dim + 1);
    dealii::FullMatrix<double> test(fe.dofs_per_cell, phi.n_quadrature_points * n_rows),
        trial = test;
    for (const unsigned i : phi.dof_indices())
      for (const unsigned q : phi.quadrature_point_indices()) {
        place.x = phi.quadrature_point(q);
        if (place.is_on_boundary)
          place.normal = phi.normal_vector(q);
        Jet shape;
        shape.value[fe.system_to_component_index(i).first] = phi.shape_value(i, q);
        shape.gradient[fe.system_to_component_index(i).first] = phi.shape_grad(i, q);
        const Jet image = integrand(shape, place);
        for (unsigned k = 0; k < n_rows; ++k) {
          const unsigned c = k / (dim + 1), d = k % (dim + 1);
          test(i, q * n_rows + k) = phi.JxW(q) * (d < dim ? shape.gradient[c][d] : shape.value[c]);
          trial(i, q * n_rows + k) = d < dim ? image.gradient[c][d] : image.value[c];
        }
      }
    test.mTmult(matrix, trial, true);
  }
};
} // namespace Landau::Testing
