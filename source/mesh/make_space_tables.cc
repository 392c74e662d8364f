#include <landau/base/error.h>
#include <landau/mesh/collective.h>
#include <landau/mesh/element.h>
#include <landau/mesh/make_space_tables.h>

#include <deal.II/fe/fe_nothing.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/la_parallel_vector.h>

#include <optional>
#include <unordered_map>

namespace Landau
{
namespace
{
using DofIndex = dealii::types::global_dof_index;
using dealii::Utilities::MPI::Partitioner;

/// A mapping at some points of the unit cell.
template <int dim>
class MapSampler
{
public:
  MapSampler(const dealii::Mapping<dim> &mapping, const std::vector<Coordinates> &points)
      : values(mapping, no_element, to_quadrature(points),
               dealii::update_quadrature_points | dealii::update_jacobians),
        samples(points.size())
  {
  }

  std::span<const MapSample> on(const typename dealii::Triangulation<dim>::cell_iterator &cell)
  {
    values.reinit(cell);
    for (const unsigned q : values.quadrature_point_indices())
      for (int d = 0; d < dim; ++d) {
        samples[q].x[d] = values.quadrature_point(q)[d];
        for (int e = 0; e < dim; ++e)
          samples[q].jacobian[d][e] = values.jacobian(q)[d][e];
      }
    return samples;
  }

private:
  static dealii::Quadrature<dim> to_quadrature(const std::vector<Coordinates> &points)
  {
    std::vector<dealii::Point<dim>> result(points.size());
    for (std::size_t q = 0; q < points.size(); ++q)
      for (int d = 0; d < dim; ++d)
        result[q][d] = points[q][d];
    return dealii::Quadrature<dim>(result);
  }

  dealii::FE_Nothing<dim> no_element;
  dealii::FEValues<dim> values;
  std::vector<MapSample> samples;
};

/// The degrees of freedom that @p dofs read and that this rank does not own.
template <class Number>
dealii::IndexSet find_ghosts(const std::vector<DofIndex> &dofs, const dealii::IndexSet &owned,
                             const dealii::AffineConstraints<Number> &constraints)
{
  require(owned.is_contiguous(), "Each rank must own one range of degrees of freedom.");
  const DofIndex first = owned.is_empty() ? 0 : *owned.begin(), end = first + owned.n_elements();
  std::vector<DofIndex> ghosts;
  const auto note = [&](const DofIndex dof) {
    require(constraints.can_store_line(dof), "The constraints do not know degree of freedom ", dof,
            ". Initialize them with the locally relevant ones.");
    if (dof < first || dof >= end)
      ghosts.push_back(dof);
  };
  std::vector<char> is_seen(end - first);
  for (const DofIndex dof : dofs) {
    if (dof >= first && dof < end && std::exchange(is_seen[dof - first], 1))
      continue;
    note(dof);
    if (const auto *terms = constraints.get_constraint_entries(dof))
      for (const auto &[source, weight] : *terms) {
        require(!constraints.is_constrained(source), "Degree of freedom ", dof,
                " is constrained to another constrained one. Call close() on the constraints.");
        if (source < first || source >= end)
          ghosts.push_back(source);
      }
  }
  std::ranges::sort(ghosts);
  dealii::IndexSet set(owned.size());
  set.add_indices(ghosts.begin(), std::unique(ghosts.begin(), ghosts.end()));
  return set;
}

/// SpaceTables::labels. Owners name them, since a ghost may lie in no cell of this rank.
std::vector<int> make_labels(const SpaceTables &space,
                             const std::shared_ptr<const Partitioner> &partitioner)
{
  const std::size_t n_components = space.n_components, n_local = space.dofs_per_cell(),
                    n_nodes = n_local / n_components;
  dealii::LinearAlgebra::distributed::Vector<double> global(partitioner);
  const std::vector<int> &dofs = space.cells.dofs;
  for (std::size_t k = 0; k < dofs.size(); ++k)
    if (const std::size_t component = k % n_local / n_nodes; dofs[k] < space.n_owned)
      global.local_element(dofs[k]) =
          n_components * partitioner->local_to_global(dofs[k - component * n_nodes]) + component;
  global.update_ghost_values();

  std::unordered_map<std::size_t, int> nodes;
  std::vector<int> labels(space.n_dofs);
  for (int i = 0; i < space.n_dofs; ++i) {
    const auto label = static_cast<std::size_t>(global.local_element(i));
    labels[i] = n_components * nodes.try_emplace(label / n_components, nodes.size()).first->second +
                label % n_components;
  }
  return labels;
}

std::vector<int> find_border(const SpaceTables &space, const Partitioner &partitioner)
{
  const std::vector<bool> reads_ghost = space.find_ghost_readers();
  std::vector<bool> is_on_border(space.n_dofs);
  for (std::size_t cell = 0; cell < space.cells.items.size(); ++cell)
    if (const auto dofs = space.cells.dofs_of(cell);
        std::ranges::any_of(dofs, [&](const int dof) { return reads_ghost[dof]; }))
      for (const int dof : dofs)
        is_on_border[dof] = true;
  for (int row = 0; row < space.constraints.n_rows(); ++row)
    if (is_on_border[space.constrained_dofs[row]])
      space.constraints.map().for_each_term(
          -1 - row, [&](const int dof, double) { is_on_border[dof] = true; });
  for (const auto &[begin, end] : partitioner.import_indices())
    std::fill(is_on_border.begin() + begin, is_on_border.begin() + end, true);

  std::vector<int> border;
  for (int dof = 0; dof < space.n_owned; ++dof)
    if (is_on_border[dof])
      border.push_back(dof);
  return border;
}

template <int dim>
void add_cells_and_faces(DistributedSpace<dim> &space, const dealii::Mapping<dim> &mapping,
                         const std::vector<DofIndex> &all_dofs)
{
  SpaceTables &tables = space.tables;
  MapSampler<dim> in_cell(mapping, tables.unit_points(dim));
  std::array<std::optional<MapSampler<dim>>, 2 * dim> on_face;
  for (int face = 0; face < 2 * dim; ++face)
    on_face[face].emplace(mapping, tables.face_points(face));

  std::vector<int> dofs(tables.dofs_per_cell());
  auto next = all_dofs.begin();
  for (const auto &cell : space.cells) {
    for (int &dof : dofs)
      dof = space.partitioner->global_to_local(*next++);
    tables.add_cell(dofs, in_cell.on(cell));
    for (const unsigned face : cell->face_indices())
      if (cell->at_boundary(face) && !cell->has_periodic_neighbor(face))
        tables.add_face(face, cell->face(face)->boundary_id(), dofs, on_face[face]->on(cell));
  }
}
} // namespace

template <int dim, class Number>
DistributedSpace<dim>
make_space_tables(const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
                  const dealii::AffineConstraints<Number> &constraints,
                  const dealii::Quadrature<1> &quadrature, const unsigned level)
{
  const std::vector<unsigned> numbering = lexicographic_numbering(dof_handler);
  const bool is_active = level == dealii::numbers::invalid_unsigned_int;
  require(is_active || (dof_handler.has_level_dofs() &&
                        level < dof_handler.get_triangulation().n_global_levels()),
          "The DoFHandler has no level ", level, ". Call distribute_mg_dofs() first.");
  Quadrature1D rule = {{}, quadrature.get_weights()};
  for (const dealii::Point<1> &point : quadrature.get_points())
    rule.points.push_back(point[0]);
  const dealii::FiniteElement<dim> &fe = dof_handler.get_fe();
  DistributedSpace<dim> space = {SpaceTables(dim, fe.degree, fe.n_components(), rule)};

  std::vector<DofIndex> dofs, of_cell(numbering.size());
  const auto add_cell = [&](const auto &cell) {
    space.cells.emplace_back(cell);
    cell->get_active_or_mg_dof_indices(of_cell);
    for (const unsigned i : numbering)
      dofs.push_back(of_cell[i]);
  };
  if (is_active) {
    for (const auto &cell : dof_handler.active_cell_iterators())
      if (cell->is_locally_owned())
        add_cell(cell);
  } else if (level < dof_handler.get_triangulation().n_levels())
    for (const auto &cell : dof_handler.mg_cell_iterators_on_level(level))
      if (cell->is_locally_owned_on_level())
        add_cell(cell);

  const dealii::IndexSet &owned =
      is_active ? dof_handler.locally_owned_dofs() : dof_handler.locally_owned_mg_dofs(level);
  dealii::IndexSet ghosts;
  on_all_ranks(dof_handler.get_communicator(),
               [&] { ghosts = find_ghosts(dofs, owned, constraints); });
  space.partitioner = std::make_shared<Partitioner>(owned, ghosts, dof_handler.get_communicator());
  const Partitioner &partitioner = *space.partitioner;

  SpaceTables &tables = space.tables;
  tables.n_owned = partitioner.locally_owned_size();
  tables.n_dofs = tables.n_owned + partitioner.n_ghost_indices();
  add_cells_and_faces(space, mapping, dofs);
  for (int i = 0; i < tables.n_dofs; ++i)
    if (const DofIndex dof = partitioner.local_to_global(i); constraints.is_constrained(dof)) {
      tables.constrained_dofs.push_back(i);
      for (const auto &[source, weight] : *constraints.get_constraint_entries(dof))
        tables.constraints.add_term(partitioner.global_to_local(source), weight);
      tables.constraints.end_row();
    }
  space.border = find_border(tables, partitioner);
  if (tables.n_components > 1)
    tables.labels = make_labels(tables, space.partitioner);
  return space;
}

#define LANDAU_INSTANTIATE(dim, Number)                                                            \
  template DistributedSpace<dim> make_space_tables(                                                \
      const dealii::Mapping<dim> &, const dealii::DoFHandler<dim> &,                               \
      const dealii::AffineConstraints<Number> &, const dealii::Quadrature<1> &, unsigned)
LANDAU_INSTANTIATE(1, float);
LANDAU_INSTANTIATE(2, float);
LANDAU_INSTANTIATE(3, float);
LANDAU_INSTANTIATE(1, double);
LANDAU_INSTANTIATE(2, double);
LANDAU_INSTANTIATE(3, double);
} // namespace Landau
