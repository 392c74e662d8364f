#pragma once

#include <landau/mesh/make_tables.h>
#include <landau/simulation/batch_stepper.h>

#include <deal.II/lac/la_parallel_block_vector.h>
#include <deal.II/lac/la_parallel_vector.h>
#include <deal.II/lac/linear_operator.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace Landau
{
/// A species on a mesh that it shares with the others.
struct MeshSpecies
{
  std::string name;
  /// In kg.
  double mass = 0;
  /// In elementary charges.
  double charge = 0;
  /// The velocity in m/s that a length of 1 on the mesh stands for. With a unit near each species'
  /// thermal speed, one mesh serves electrons and ions. Species with equal units share their
  /// tables.
  double velocity_unit = 1;
};

/// The Landau collision operator on a deal.II space, as M ∂f/∂t = C(f).
/// The mesh coordinates are (v_⊥, v_z) or (v_x, v_y, v_z) in each species' velocity unit. Both
/// sides are weak forms on that mesh, in 2V with the weight 2πr: M_ij = ∫ φ_i φ_j 2πr dr dz.
///
/// VectorType is dealii::LinearAlgebra::distributed::BlockVector<double> with a block per species,
/// or, for one species, dealii::LinearAlgebra::distributed::Vector<double>. Vectors are of two
/// kinds:
/// - A state holds f in s³/m⁶. Its constrained entries are never read, and are written with the
///   values that the constraints give, ready for DataOut.
/// - C(f) and the products with M and J have zeros in their constrained entries. After a linear
///   solve, call AffineConstraints::distribute() as usual.
///
/// A vector that has its ghost values keeps them current.
/// All calls are collective. Every rank gathers the vectors. On a large mesh the ranks share the
/// fast sum, which is most of the work, and each does the rest in full. A KokkosGuard must
/// outlive this object.
template <int dim, class VectorType = dealii::LinearAlgebra::distributed::BlockVector<double>>
class CollisionOperator
{
  static_assert(dim == 2 || dim == 3, "Velocity space has the coordinates (r, z) or (x, y, z).");

public:
  struct AdditionalData
  {
    /// As in Plasma: one lnΛ for all pairs, or else the NRL formulary's values.
    std::optional<double> coulomb_logarithm;
    /// As in Plasma.
    bool corrections = true;
    /// For advance().
    BatchStepper::AdditionalData solver;
    /// As in Plasma.
    std::optional<double> sum_tolerance;
  };

  /// Throws an Error with the reason if make_tables() or Plasma::validate() refuses the space.
  /// None of the arguments is needed afterwards.
  void reinit(const dealii::Mapping<dim> &mapping, const dealii::DoFHandler<dim> &dof_handler,
              const dealii::AffineConstraints<double> &constraints,
              const dealii::Quadrature<dim> &quadrature, const std::vector<MeshSpecies> &species,
              const AdditionalData &data = AdditionalData());

  /// Gives @p vector the DoFHandler's layout, with the locally relevant entries as ghosts.
  void initialize_dof_vector(VectorType &vector) const;

  /// Sets the state @p f to one drifting bi-Maxwellian for each species.
  void set_maxwellians(VectorType &f, const std::vector<BiMaxwellian> &states) const;

  /// One entry for each species, in SI units.
  std::vector<Moments> compute_moments(const VectorType &f) const;

  /// Advances @p f by a backward Euler step of @p step seconds. If no solver converges, it throws
  /// an Error and leaves @p f as it was.
  VertexReport advance(VectorType &f, double step, const Conditions &conditions = {}) const;

  /// dst = C(f).
  void evaluate(VectorType &dst, const VectorType &f, const Conditions &conditions = {}) const;

  /// M, with vmult() and deal.II's operator algebra. It serves until the next reinit().
  dealii::LinearOperator<VectorType> mass_operator() const;

  /// J = ∂C/∂f at a copy of @p f, likewise; see BatchOperator::apply_jacobian(). A Newton step of
  /// backward Euler solves with `mass_operator() - step * jacobian_operator(f)`.
  dealii::LinearOperator<VectorType> jacobian_operator(const VectorType &f,
                                                       const Conditions &conditions = {}) const;

private:
  enum class Kind
  {
    state,
    weak_form
  };

  BatchOperator &batch_operator() const;

  void require_layout(const VectorType &vector) const;

  /// The whole of @p src on every rank, as a batch of one vertex.
  Batch gather(const VectorType &src) const;

  void scatter(VectorType &dst, const Batch &src, Kind kind) const;

  /// Wraps a product on batches, called as product(dst, src).
  template <class Product>
  dealii::LinearOperator<VectorType> make_operator(const Product &product) const;

  IndexedTables tables;
  std::shared_ptr<const dealii::Utilities::MPI::Partitioner> partitioner;
  std::unique_ptr<BatchStepper> stepper;
};
} // namespace Landau
