#include <landau/base/error.h>
#include <landau/mesh/collective.h>
#include <landau/mesh/element.h>
#include <landau/mesh/make_tables.h>

#include <deal.II/base/mpi.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/fe/mapping_q.h>

#include <boost/serialization/map.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace Landau
{
namespace
{
using DofIndex = dealii::types::global_dof_index;

struct Cell
{
  std::vector<double> origin;
  std::vector<double> size;
  /// With the first coordinate running fastest.
  std::vector<DofIndex> dofs;

  template <class Archive>
  void serialize(Archive &archive, unsigned /*version*/)
  {
    archive & origin & size & dofs;
  }
};

/// Some cells of a mesh and the constraints on them, in deal.II's numbering.
struct Piece
{
  std::map<dealii::CellId, Cell> cells;
  std::map<DofIndex, std::vector<std::pair<DofIndex, double>>> constraints;

  template <class Archive>
  void serialize(Archive &archive, unsigned /*version*/)
  {
    archive & cells & constraints;
  }
};

template <int dim>
void require_supported_element(const dealii::DoFHandler<dim> &dof_handler,
                               const dealii::Quadrature<dim> &quadrature)
{
  lexicographic_numbering(dof_handler);
  const dealii::FiniteElement<dim> &fe = dof_handler.get_fe();
  require(fe.n_components() == 1, "The element is ", fe.get_name(),
          ", but it must be a scalar FE_Q.");

  const dealii::QGauss<dim> gauss(fe.degree + 1);
  require(same_points(quadrature.get_points(), gauss.get_points()) &&
              std::ranges::equal(quadrature.get_weights(), gauss.get_weights(),
                                 [](double a, double b) { return std::abs(a - b) < 1e-14; }),
          "The quadrature for ", fe.get_name(), " must be QGauss(", fe.degree + 1, ").");
}

/// Reads cells as boxes, whichever way their reference axes point.
template <int dim>
class CellReader
{
public:
  CellReader(const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
             const dealii::Quadrature<dim> &quadrature)
      : node_of_position(lexicographic_numbering(dof_handler)),
        probes(mapping, dof_handler.get_fe(), nodes_and_points(dof_handler.get_fe(), quadrature),
               dealii::update_quadrature_points)
  {
  }

  Cell read(const typename dealii::DoFHandler<dim>::active_cell_iterator &cell)
  {
    const auto corners = probes.get_mapping().get_vertices(cell);
    Cell box;
    // Coordinate d changes along the reference axis axis[d], by step[d].
    std::array<int, dim> axis{};
    std::array<double, dim> step{};
    for (int d = 0; d < dim; ++d) {
      for (int e = 0; e < dim; ++e)
        if (const double change = corners[1 << e][d] - corners[0][d];
            std::abs(change) > std::abs(step[d])) {
          axis[d] = e;
          step[d] = change;
        }
      box.origin.push_back(std::min(corners[0][d], corners[1 << axis[d]][d]));
      box.size.push_back(std::abs(step[d]));
    }

    probes.reinit(cell);
    for (const unsigned q : probes.quadrature_point_indices())
      for (int d = 0; d < dim; ++d) {
        const double on_box = corners[0][d] + step[d] * probes.get_quadrature().point(q)[axis[d]];
        // Corners inherit the round-off of the coarse cell.
        const double scale = std::ldexp(box.size[d], cell->level()) + std::abs(on_box);
        require(std::abs(probes.quadrature_point(q)[d] - on_box) <= 1e-13 * scale,
                "The cell with the corner (", corners[0],
                ") is curved, skew or rotated, but cells must be axis-aligned boxes.");
      }

    std::vector<DofIndex> dofs(node_of_position.size());
    cell->get_dof_indices(dofs);
    const int n = static_cast<int>(probes.get_fe().degree) + 1;
    const std::array<int, 3> stride = {1, n, n * n};
    for (int i = 0; i < std::ssize(dofs); ++i) {
      int position = 0;
      for (int d = 0; d < dim; ++d) {
        const int k = i / stride[d] % n;
        position += stride[axis[d]] * (step[d] > 0 ? k : n - 1 - k);
      }
      box.dofs.push_back(dofs[node_of_position[position]]);
    }
    return box;
  }

private:
  static dealii::Quadrature<dim> nodes_and_points(const dealii::FiniteElement<dim> &fe,
                                                  const dealii::Quadrature<dim> &quadrature)
  {
    std::vector<dealii::Point<dim>> points = fe.get_unit_support_points();
    points.insert(points.end(), quadrature.get_points().begin(), quadrature.get_points().end());
    return dealii::Quadrature<dim>(points);
  }

  /// deal.II's number of each node of the reference cell, in lexicographic order.
  std::vector<unsigned> node_of_position;
  dealii::FEValues<dim> probes;
};

template <int dim>
void constrain_hanging_nodes(const dealii::DoFHandler<dim> &dof_handler,
                             dealii::AffineConstraints<double> &constraints)
{
  constraints.reinit(dealii::DoFTools::extract_locally_relevant_dofs(dof_handler));
  dealii::DoFTools::make_hanging_node_constraints(dof_handler, constraints);
  constraints.close();
}

template <int dim>
Piece read_own_piece(const dealii::Mapping<dim> &mapping,
                     const dealii::DoFHandler<dim> &dof_handler,
                     const dealii::AffineConstraints<double> &constraints,
                     const dealii::Quadrature<dim> &quadrature)
{
  dealii::AffineConstraints<double> hanging_nodes;
  constrain_hanging_nodes(dof_handler, hanging_nodes);
  CellReader<dim> reader(mapping, dof_handler, quadrature);
  Piece piece;
  for (const auto &cell : dof_handler.active_cell_iterators()) {
    if (!cell->is_locally_owned())
      continue;
    const Cell &box = piece.cells[cell->id()] = reader.read(cell);
    for (const DofIndex dof : box.dofs) {
      require(constraints.can_store_line(dof), "The constraints do not know degree of freedom ",
              dof, ". Initialize them with the locally relevant ones.");
      require(!constraints.is_inhomogeneously_constrained(dof),
              "The constraint on degree of freedom ", dof,
              " is inhomogeneous, but only homogeneous ones are supported.");
      if (constraints.is_constrained(dof))
        piece.constraints[dof] = *constraints.get_constraint_entries(dof);
      else
        require(!hanging_nodes.is_constrained(dof), "Degree of freedom ", dof,
                " is a hanging node without a constraint, so the space is not continuous. Call "
                "DoFTools::make_hanging_node_constraints().");
    }
  }
  return piece;
}

/// Numbers unknowns and constraints in the order in which the cells meet them.
IndexedTables number(const Piece &whole, const int dim, const int degree)
{
  IndexedTables tables = {.mesh = {.dim = dim, .degree = degree}};
  MeshTables &mesh = tables.mesh;
  std::map<DofIndex, int> entry_of_dof;
  for (const auto &[id, cell] : whole.cells) {
    std::ranges::copy(cell.origin, std::back_inserter(mesh.cell_origins));
    std::ranges::copy(cell.size, std::back_inserter(mesh.cell_sizes));
    for (const DofIndex dof : cell.dofs) {
      const auto [entry, is_new] = entry_of_dof.try_emplace(dof);
      if (is_new && whole.constraints.contains(dof)) {
        tables.dof_of_constraint.push_back(dof);
        entry->second = -static_cast<int>(tables.dof_of_constraint.size());
      } else if (is_new) {
        tables.dof_of_unknown.push_back(dof);
        entry->second = mesh.n_dofs++;
      }
      mesh.cell_dofs.push_back(entry->second);
    }
  }

  for (const DofIndex dof : tables.dof_of_constraint) {
    std::map<int, double> row;
    for (const auto &[source, weight] : whole.constraints.at(dof))
      row[entry_of_dof.at(source)] = weight;
    for (const auto &[unknown, weight] : row) {
      require(unknown >= 0, "Degree of freedom ", dof,
              " is constrained to another constrained one. Call close() on the constraints.");
      mesh.constraints.add_term(unknown, weight);
    }
    mesh.constraints.end_row();
  }
  mesh.validate();
  return tables;
}
} // namespace

template <int dim>
IndexedTables make_tables(const dealii::Mapping<dim> &mapping,
                          const dealii::DoFHandler<dim> &dof_handler,
                          const dealii::AffineConstraints<double> &constraints,
                          const dealii::Quadrature<dim> &quadrature)
{
  require_supported_element(dof_handler, quadrature);
  Piece own;
  on_all_ranks(dof_handler.get_communicator(),
               [&] { own = read_own_piece(mapping, dof_handler, constraints, quadrature); });

  Piece whole;
  for (Piece &piece : dealii::Utilities::MPI::all_gather(dof_handler.get_communicator(), own)) {

    whole.cells.merge(piece.cells);
    whole.constraints.merge(piece.constraints);
  }
  return number(whole, dim, static_cast<int>(dof_handler.get_fe().degree));
}

template <int dim>
MeshTables make_tables(const dealii::Triangulation<dim> &triangulation, const int degree)
{
  require(degree >= 1 && degree <= 16, "The degree is ", degree, "; it must be 1 to 16.");
  dealii::DoFHandler<dim> dof_handler(triangulation);
  dof_handler.distribute_dofs(dealii::FE_Q<dim>(degree));
  dealii::AffineConstraints<double> constraints;
  constrain_hanging_nodes(dof_handler, constraints);
  return make_tables(dealii::MappingQ<dim>(1), dof_handler, constraints,
                     dealii::QGauss<dim>(degree + 1))
      .mesh;
}

template IndexedTables make_tables(const dealii::Mapping<2> &, const dealii::DoFHandler<2> &,
                                   const dealii::AffineConstraints<double> &,
                                   const dealii::Quadrature<2> &);
template IndexedTables make_tables(const dealii::Mapping<3> &, const dealii::DoFHandler<3> &,
                                   const dealii::AffineConstraints<double> &,
                                   const dealii::Quadrature<3> &);
template MeshTables make_tables(const dealii::Triangulation<2> &, int);
template MeshTables make_tables(const dealii::Triangulation<3> &, int);
} // namespace Landau
