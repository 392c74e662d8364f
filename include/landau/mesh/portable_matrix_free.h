#pragma once

#include <landau/matrix_free/matrix_free.h>
#include <landau/mesh/collective.h>
#include <landau/mesh/distributed_vectors.h>
#include <landau/mesh/make_space_tables.h>

#include <deal.II/base/function.h>
#include <deal.II/fe/fe_update_flags.h>
#include <deal.II/fe/mapping_q.h>

/// The matrix-free layer for deal.II's spaces and vectors.
namespace Landau::Portable
{
using Landau::FEEvaluation;
using Landau::FEFaceEvaluation;

/// Landau::MatrixFree on a DoFHandler, with ghost exchange during the loops.
template <int dim, int degree, int n_q_points_1d = degree + 1, int n_components = 1,
          class Number = double, class MemorySpace = dealii::MemorySpace::Host>
class MatrixFree : public Landau::MatrixFree<dim, degree, n_q_points_1d, n_components, Number,
                                             DistributedVectors<Number, MemorySpace>>
{
public:
  struct AdditionalData
  {
    /// Values, gradients, JxW, points and normals are always there. More is refused.
    dealii::UpdateFlags mapping_update_flags = dealii::update_default;
    /// The level of a multigrid hierarchy to work on, in place of the active cells.
    unsigned mg_level = dealii::numbers::invalid_unsigned_int;
  };

  /// Collective. The element is FE_Q(degree) or an FESystem of n_components of them. The
  /// constraints must be closed; products ignore their inhomogeneities.
  template <class ConstraintNumber>
  void reinit(const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &new_dof_handler,
              const dealii::AffineConstraints<ConstraintNumber> &constraints,
              const dealii::Quadrature<1> &quadrature, const AdditionalData &data = {})
  {
    require(
        !(data.mapping_update_flags & (dealii::update_hessians | dealii::update_3rd_derivatives)),
        "MatrixFree has values and gradients, but no higher derivatives.");
    DistributedSpace<dim> space =
        make_space_tables(mapping, new_dof_handler, constraints, quadrature, data.mg_level);
    on_all_ranks(new_dof_handler.get_communicator(), [&] {
      Base::reinit(space.tables,
                   DistributedVectors<Number, MemorySpace>(space.partitioner, space.border));
    });
    dof_handler = &new_dof_handler;
    cell_iterators = std::move(space.cells);
    mg_level = data.mg_level;
  }

  /// With straight cells.
  template <class ConstraintNumber>
  void reinit(const dealii::DoFHandler<dim> &new_dof_handler,
              const dealii::AffineConstraints<ConstraintNumber> &constraints,
              const dealii::Quadrature<1> &quadrature, const AdditionalData &data = {})
  {
    reinit(dealii::MappingQ<dim>(1), new_dof_handler, constraints, quadrature, data);
  }

  /// The values of a dealii::Function, or of a callable that takes a dealii::Point, at the points
  /// of all cells.
  template <class Function>
  PointValues<Number> tabulate(const Function &function) const
  {
    return this->cells().tabulate(at_coordinates(function));
  }

  /// The same at the points of the boundary faces.
  template <class Function>
  PointValues<Number> tabulate_on_boundary(const Function &function) const
  {
    return this->boundary().tabulate(at_coordinates(function));
  }

  const dealii::DoFHandler<dim> &get_dof_handler() const
  {
    require(dof_handler != nullptr, "The MatrixFree is empty. Call reinit() first.");
    return *dof_handler;
  }
  const auto &get_vector_partitioner() const { return this->get().vectors.partitioner; }
  unsigned get_mg_level() const { return mg_level; }

  /// The number of packs. Their first n_active_entries_per_cell_batch() lanes hold cells.
  int n_cell_batches() const { return this->cells().storage.n_packs(); }

  int n_active_entries_per_cell_batch(const int pack) const
  {
    int count = 0;
    while (count < Base::Data::n_lanes && this->cells().storage.item(pack, count) >= 0)
      ++count;
    return count;
  }

  typename dealii::DoFHandler<dim>::cell_iterator get_cell_iterator(const int pack,
                                                                    const int lane) const
  {
    return cell_iterators.at(this->cells().storage.item(pack, lane));
  }

private:
  using Base = Landau::MatrixFree<dim, degree, n_q_points_1d, n_components, Number,
                                  DistributedVectors<Number, MemorySpace>>;

  template <class Function>
  static auto at_coordinates(const Function &function)
  {
    return [&function](const Coordinates &x) {
      dealii::Point<dim> point;
      for (int d = 0; d < dim; ++d)
        point[d] = x[d];
      if constexpr (std::is_invocable_v<const Function &, dealii::Point<dim>>)
        return function(point);
      else
        return function.value(point);
    };
  }

  const dealii::DoFHandler<dim> *dof_handler = nullptr;
  std::vector<typename dealii::DoFHandler<dim>::cell_iterator> cell_iterators;
  unsigned mg_level = dealii::numbers::invalid_unsigned_int;
};
} // namespace Landau::Portable
