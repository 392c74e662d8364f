#include <landau/base/error.h>
#include <landau/mesh/element.h>

#include <deal.II/fe/fe_q.h>

namespace Landau
{
template <int dim>
std::vector<unsigned> lexicographic_numbering(const dealii::DoFHandler<dim> &dof_handler)
{
  require(dof_handler.has_active_dofs(), "The DoFHandler is empty. Call distribute_dofs() first.");
  require(dof_handler.get_fe_collection().size() == 1,
          "The DoFHandler has several elements, but all cells must have the same one.");
  const dealii::FiniteElement<dim> &fe = dof_handler.get_fe();
  const dealii::FE_Q<dim> standard(std::max(fe.degree, 1U));
  std::vector<unsigned> numbering;
  for (unsigned c = 0; c < fe.n_components(); ++c) {
    const auto &base = fe.base_element(fe.component_to_base_index(c).first);
    require(dynamic_cast<const dealii::FE_Q<dim> *>(&base) != nullptr &&
                same_points(base.get_unit_support_points(), standard.get_unit_support_points()),
            "The element is ", fe.get_name(),
            ", but each component must be an FE_Q on Gauss-Lobatto nodes, all of one degree.");
    for (const unsigned i : standard.get_poly_space_numbering_inverse())
      numbering.push_back(fe.component_to_system_index(c, i));
  }
  return numbering;
}

template std::vector<unsigned> lexicographic_numbering(const dealii::DoFHandler<1> &);
template std::vector<unsigned> lexicographic_numbering(const dealii::DoFHandler<2> &);
template std::vector<unsigned> lexicographic_numbering(const dealii::DoFHandler<3> &);
} // namespace Landau
