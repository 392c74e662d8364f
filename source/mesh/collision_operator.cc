#include <landau/base/error.h>
#include <landau/mesh/collision_operator.h>

#include <deal.II/dofs/dof_tools.h>

#include <algorithm>
#include <cmath>

namespace Landau
{
namespace
{
using Vector = dealii::LinearAlgebra::distributed::Vector<double>;
using BlockVector = dealii::LinearAlgebra::distributed::BlockVector<double>;

template <class VectorType>
constexpr bool has_blocks = std::is_same_v<std::remove_const_t<VectorType>, BlockVector>;

/// The part of @p vector that belongs to species @p a.
template <class VectorType>
auto &block(VectorType &vector, const int a)
{
  if constexpr (has_blocks<VectorType>)
    return vector.block(a);
  else
    return vector;
}

/// A batch stores F = s³ f, with s the velocity unit.
double stored_per_physical(const Plasma &plasma, const int a)
{
  return std::pow(plasma.grids[plasma.species[a].grid].unit, 3);
}
} // namespace

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::reinit(
    const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
    const dealii::AffineConstraints<double> &constraints, const dealii::Quadrature<dim> &quadrature,
    const std::vector<MeshSpecies> &species, const AdditionalData &data)
{
  require(Kokkos::is_initialized(),
          "Kokkos is not running. Create a Kokkos::ScopeGuard in main().");
  require(has_blocks<VectorType> || species.size() <= 1,
          "A Vector holds one species, but there are ", species.size(), ". Use a BlockVector.");
  stepper.reset();
  tables = make_tables(mapping, dof_handler, constraints, quadrature);
  partitioner = std::make_shared<dealii::Utilities::MPI::Partitioner>(
      dof_handler.locally_owned_dofs(),
      dealii::DoFTools::extract_locally_relevant_dofs(dof_handler), dof_handler.get_communicator());

  Plasma plasma = {.coulomb_logarithm = data.coulomb_logarithm,
                   .corrections = data.corrections,
                   .sum_tolerance = data.sum_tolerance};
  namespace MPI = dealii::Utilities::MPI;
  const MPI_Comm communicator = dof_handler.get_communicator();
  plasma.work_share = {static_cast<int>(MPI::this_mpi_process(communicator)),
                       static_cast<int>(MPI::n_mpi_processes(communicator)),
                       [communicator](const std::span<double> values) {
                         MPI::sum(dealii::ArrayView<const double>(values.data(), values.size()),
                                  communicator,
                                  dealii::ArrayView<double>(values.data(), values.size()));
                       }};
  for (const MeshSpecies &s : species) {
    const auto grid = std::ranges::find(plasma.grids, s.velocity_unit, &VelocityGrid::unit) -
                      plasma.grids.begin();
    if (grid == plasma.n_grids())
      plasma.grids.push_back({tables.mesh, s.velocity_unit});
    plasma.species.push_back({s.name, s.mass, s.charge, static_cast<int>(grid)});
  }
  stepper = std::make_unique<BatchStepper>(plasma, data.solver);
}

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::initialize_dof_vector(VectorType &vector) const
{
  const int n_species = batch_operator().plasma().n_species();
  if constexpr (has_blocks<VectorType>)
    vector.reinit(n_species);
  for (int a = 0; a < n_species; ++a)
    block(vector, a).reinit(partitioner);
  if constexpr (has_blocks<VectorType>)
    vector.collect_sizes();
}

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::set_maxwellians(
    VectorType &f, const std::vector<BiMaxwellian> &states) const
{
  const Batch batch = make_batch(batch_operator().plasma(), 1);
  batch_operator().initialize(batch, states);
  scatter(f, batch, Kind::state);
}

template <int dim, class VectorType>
std::vector<Moments> CollisionOperator<dim, VectorType>::compute_moments(const VectorType &f) const
{
  return batch_operator().compute_moments(gather(f));
}

template <int dim, class VectorType>
VertexReport CollisionOperator<dim, VectorType>::advance(VectorType &f, const double step,
                                                         const Conditions &conditions) const
{
  const Batch batch = gather(f);
  const StepReport report = stepper->advance(batch, step, conditions);
  report.require_converged();
  scatter(f, batch, Kind::state);
  return report.vertices.front();
}

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::evaluate(VectorType &dst, const VectorType &f,
                                                  const Conditions &conditions) const
{
  const Batch result = make_batch(batch_operator().plasma(), 1);
  batch_operator().evaluate(result.f, gather(f), conditions);
  scatter(dst, result, Kind::weak_form);
}

template <int dim, class VectorType>
dealii::LinearOperator<VectorType> CollisionOperator<dim, VectorType>::mass_operator() const
{
  auto mass = make_operator(
      [this](const Batch &dst, const Batch &src) { batch_operator().apply_mass(dst.f, src.f); });
  mass.Tvmult = mass.vmult;
  mass.Tvmult_add = mass.vmult_add;
  return mass;
}

template <int dim, class VectorType>
dealii::LinearOperator<VectorType>
CollisionOperator<dim, VectorType>::jacobian_operator(const VectorType &f,
                                                      const Conditions &conditions) const
{
  return make_operator([this, state = gather(f), conditions](const Batch &dst, const Batch &src) {
    batch_operator().apply_jacobian(dst.f, src.f, state, conditions);
  });
}

template <int dim, class VectorType>
template <class Product>
dealii::LinearOperator<VectorType>
CollisionOperator<dim, VectorType>::make_operator(const Product &product) const
{
  dealii::LinearOperator<VectorType> op;
  op.reinit_range_vector =
      op.reinit_domain_vector = [this](VectorType &vector, bool) { initialize_dof_vector(vector); };
  op.vmult = [this, product](VectorType &dst, const VectorType &src) {
    const Batch result = make_batch(batch_operator().plasma(), 1);
    product(result, gather(src));
    scatter(dst, result, Kind::weak_form);
  };
  op.vmult_add = [vmult = op.vmult](VectorType &dst, const VectorType &src) {
    VectorType increment;
    increment.reinit(dst, true);
    vmult(increment, src);
    dst += increment;
  };
  op.Tvmult = op.Tvmult_add = [](VectorType &, const VectorType &) {
    fail("There is no product with the transposed Jacobian. Use a solver such as GMRES.");
  };
  return op;
}

template <int dim, class VectorType>
BatchOperator &CollisionOperator<dim, VectorType>::batch_operator() const
{
  require(stepper != nullptr, "The CollisionOperator has no space. Call reinit() first.");
  return stepper->get_operator();
}

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::require_layout(const VectorType &vector) const
{
  const int n_species = batch_operator().plasma().n_species();
  if constexpr (has_blocks<VectorType>)
    require(static_cast<int>(vector.n_blocks()) == n_species, "A vector has ", vector.n_blocks(),
            " blocks for ", n_species, " species. Call initialize_dof_vector().");
  bool fits = true;
  for (int a = 0; a < n_species; ++a)
    fits = fits && block(vector, a).size() == partitioner->size() &&
           block(vector, a).locally_owned_size() == partitioner->locally_owned_size();
  require(!dealii::Utilities::MPI::logical_or(!fits, partitioner->get_mpi_communicator()),
          "A vector is not laid out like the DoFHandler. Call initialize_dof_vector().");
}

template <int dim, class VectorType>
Batch CollisionOperator<dim, VectorType>::gather(const VectorType &src) const
{
  require_layout(src);
  const Plasma &plasma = batch_operator().plasma();
  std::vector<double> values;
  for (int a = 0; a < plasma.n_species(); ++a) {
    const double factor = stored_per_physical(plasma, a);
    for (const auto dof : tables.dof_of_unknown)
      values.push_back(partitioner->in_local_range(dof) ? factor * block(src, a)(dof) : 0);
  }
  // Each entry has one owner, so the sum is exact.
  dealii::Utilities::MPI::sum(values, partitioner->get_mpi_communicator(), values);

  Batch batch = make_batch(plasma, 1);
  copy_to_device(batch.f.data(), values.data(), values.size());
  return batch;
}

template <int dim, class VectorType>
void CollisionOperator<dim, VectorType>::scatter(VectorType &dst, const Batch &src,
                                                 const Kind kind) const
{
  require_layout(dst);
  const Plasma &plasma = batch_operator().plasma();
  const std::vector<double> values = to_host(src.f);
  for (int a = 0; a < plasma.n_species(); ++a) {
    Vector &vector = block(dst, a);
    const double *unknowns = &values[plasma.first_unknown(a)];
    const double factor = stored_per_physical(plasma, a);
    const auto set = [&](const dealii::types::global_dof_index dof, const double value) {
      if (partitioner->in_local_range(dof))
        vector(dof) = value / factor;
    };

    for (int i = 0; i < tables.mesh.n_dofs; ++i)
      set(tables.dof_of_unknown[i], unknowns[i]);
    for (int row = 0; row < std::ssize(tables.dof_of_constraint); ++row) {
      double value = 0;
      if (kind == Kind::state)
        tables.mesh.for_each_unknown(
            -1 - row, [&](const int i, const double weight) { value += weight * unknowns[i]; });
      set(tables.dof_of_constraint[row], value);
    }
    if (vector.has_ghost_elements())
      vector.update_ghost_values();
  }
}

template class CollisionOperator<2, Vector>;
template class CollisionOperator<2, BlockVector>;
template class CollisionOperator<3, Vector>;
template class CollisionOperator<3, BlockVector>;
} // namespace Landau
