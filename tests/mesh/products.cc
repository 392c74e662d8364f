// Portable::Operator against matrices that deal.II's FEValues assembles.

#include "assembled_form.h"

#include <landau/mesh/portable_operator.h>

#include <deal.II/grid/grid_tools.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>
#include <deal.II/lac/trilinos_sparsity_pattern.h>
#include <deal.II/matrix_free/evaluation_flags.h>

namespace Landau::Testing
{
namespace
{
namespace GridGenerator = dealii::GridGenerator;
constexpr unsigned both = EvaluationFlags::values | EvaluationFlags::gradients;

/// It tells the directions apart, so that a mirrored or transposed cell would show.
template <int dim, class Point>
LANDAU_INLINE auto coefficient(const Point &x)
{
  return 10 + x[0] + 2 * x[dim / 2] * x[dim - 1];
}

/// (φ, a u + ∂u/∂x) + (∇φ, ∇u), or with dim components (φ, a u + ∂u_0/∂x) + (ε(φ), ε(u)) + (∇·φ,
/// ∇·u). Neither is symmetric.
struct InCells
{
  static constexpr unsigned evaluation_flags = both, integration_flags = both;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    constexpr int dim = Evaluator::dimension;
    auto value = coefficient<dim>(phi->get_quadrature_point(q)) * phi->get_value(q);
    if constexpr (Evaluator::n_components == 1) {
      value += phi->get_gradient(q)[0];
      phi->submit_gradient(phi->get_gradient(q), q);
    } else {
      for (int c = 0; c < dim; ++c)
        value[c] += phi->get_gradient(q)[0][0];
      phi->submit_symmetric_gradient(
          phi->get_symmetric_gradient(q) + diagonal_tensor<dim>(phi->get_divergence(q)), q);
    }
    phi->submit_value(value, q);
  }
};

/// (φ, (id + a) u + ∂u/∂n) + (∂φ/∂n, n_x u).
struct OnBoundary
{
  static constexpr unsigned evaluation_flags = both, integration_flags = both;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const auto u = phi->get_value(q);
    const auto a = coefficient<Evaluator::dimension>(phi->get_quadrature_point(q));
    phi->submit_value((a + 1. * phi->boundary_id()) * u + phi->get_normal_derivative(q), q);
    phi->submit_normal_derivative(phi->get_normal_vector(q)[0] * u, q);
  }
};

/// The same two forms for FEValues.
template <int dim, class Jet = typename AssembledForm<dim>::Jet>
Jet integrand(const Jet &u, const typename AssembledForm<dim>::Place &place, const int n_components)
{
  Jet image;
  for (int c = 0; c < n_components; ++c) {
    image.value[c] = coefficient<dim>(place.x) * u.value[c];
    if (place.is_on_boundary) {
      image.value[c] += place.boundary_id * u.value[c] + u.gradient[c] * place.normal;
      image.gradient[c] = place.normal * place.normal[0] * u.value[c];
      continue;
    }
    image.value[c] += u.gradient[0][0];
    image.gradient[c] = u.gradient[c];
    for (int d = 0; d < dim && n_components > 1; ++d) {
      image.gradient[c][d] += (u.gradient[d][c] - u.gradient[c][d]) / 2;
      image.gradient[c][c] += u.gradient[d][d];
    }
  }
  return image;
}

template <class Vector>
double relative_difference(const Vector &ours, DistributedVector expected)
{
  const double size = expected.l2_norm();
  for (const auto i : expected.locally_owned_elements())
    expected(i) -= ours(i);
  return expected.l2_norm() / size;
}

struct Options
{
  int n_q = 0;
  int n_components = 1;
  bool with_boundary = false;
};

template <int dim, int degree, Options options = Options{}, class Number = double>
struct Comparison : AssembledForm<dim>
{
  static constexpr int n_q = std::max(options.n_q, degree + 1);
  static constexpr double tolerance = sizeof(Number) == 8 ? 1e-12 : 1e-5;
  using Data = Portable::MatrixFree<dim, degree, n_q, options.n_components, Number>;
  using Vector = typename Data::VectorType;
  using AssembledForm<dim>::constraints;
  using AssembledForm<dim>::dof_handler;

  explicit Comparison(const dealii::Triangulation<dim> &triangulation)
      : AssembledForm<dim>(triangulation, degree, options.n_components)
  {
    this->quadrature = dealii::QGauss<1>(n_q);
    this->with_boundary = options.with_boundary;
    this->integrand = [](auto &u, auto &place) {
      return Testing::integrand<dim>(u, place, options.n_components);
    };
  }

  Comparison &with_boundary_values(const dealii::types::boundary_id id)
  {
    dealii::VectorTools::interpolate_boundary_values(
        this->mapping, dof_handler, id,
        dealii::Functions::ConstantFunction<dim>(2., options.n_components), constraints);
    return *this;
  }

  /// Checks A x − A g against the matrix's product with x + g, where g holds the inhomogeneities.
  Comparison &check_product()
  {
    constraints.close();
    const auto data = std::make_shared<Data>();
    data->reinit(this->mapping, dof_handler, constraints, this->quadrature);
    op.initialize(data);

    Vector src, dst;
    op.initialize_dof_vector(src);
    op.initialize_dof_vector(dst);
    DistributedVector whole = this->make_vector();
    for (const auto i : dof_handler.locally_owned_dofs())
      whole(i) = src(i) = std::mt19937(i)() * 0x1p-31 - 1;
    constraints.distribute(whole);
    whole.update_ghost_values();
    DistributedVector expected = this->multiply(whole);
    for (const auto i : dof_handler.locally_owned_dofs())
      expected(i) += constraints.is_constrained(i) ? src(i) : 0;

    op.vmult(dst, src);
    EXPECT_FALSE(src.has_ghost_elements() || dst.has_ghost_elements());
    if constexpr (options.with_boundary) {
      dst *= -1;
      op.subtract_inhomogeneities(dst, constraints);
      dst *= -1;
    }
    EXPECT_LT(relative_difference(dst, expected), tolerance) << dim << "D, degree " << degree;
    return *this;
  }

  void check_matrices()
  {
    const dealii::IndexSet &owned = dof_handler.locally_owned_dofs();
    dealii::TrilinosWrappers::SparsityPattern pattern(owned, dof_handler.get_communicator());
    dealii::DoFTools::make_sparsity_pattern(dof_handler, pattern, constraints, false);
    pattern.compress();
    dealii::TrilinosWrappers::SparseMatrix expected(pattern), ours(pattern);
    this->for_each_cell_matrix([&](const auto &matrix, const auto &dofs) {
      constraints.distribute_local_to_global(matrix, dofs, expected);
    });
    expected.compress(dealii::VectorOperation::add);
    for (const auto i : owned)
      if (constraints.is_constrained(i))
        expected.set(i, i, 1);
    expected.compress(dealii::VectorOperation::insert);
    op.add_to(ours);
    ours.add(-1, expected);
    EXPECT_LT(ours.frobenius_norm(), tolerance * expected.frobenius_norm());

    // deal.II numbers the components of a node in a row, at degree 2.
    static_assert(degree == 2 || options.n_components == 1);
    std::array<Vector, options.n_components> blocks;
    op.compute_block_diagonal(blocks);
    op.compute_diagonal();
    DistributedVector entries = this->make_vector();
    for (int c = 0; c < options.n_components; ++c) {
      for (const auto i : owned)
        entries(i) = expected.el(i, i - i % options.n_components + c);
      EXPECT_LT(relative_difference(blocks[c], entries), tolerance);
    }
    for (const auto i : owned)
      entries(i) = expected.diag_element(i);
    EXPECT_LT(relative_difference([&](const auto i) { return op.el(i, i); }, entries), tolerance);
  }

  Portable::Operator<Data, InCells, std::conditional_t<options.with_boundary, OnBoundary, Nothing>>
      op;
};

constexpr Options with_faces = {.with_boundary = true};
constexpr Options elastic = {.n_components = 3, .with_boundary = true};

template <int... degrees, int dim>
void check_products(const dealii::Triangulation<dim> &triangulation)
{
  (Comparison<dim, degrees>(triangulation).check_product(), ...);
}

/// Splits the first @p count cells.
template <int dim>
void refine_first(dealii::Triangulation<dim> &triangulation, const unsigned count)
{
  for (const auto &cell : triangulation.active_cell_iterators())
    if (cell->active_cell_index() < count)
      cell->set_refine_flag();
  triangulation.execute_coarsening_and_refinement();
}

TEST(Products, OnRandomRefinementsOfOblongCells)
{
  for (unsigned seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    dealii::Triangulation<1> line;
    GridGenerator::subdivided_hyper_cube(line, 5);
    refine_randomly(line, seed);
    Comparison<1, 8, with_faces>(line).with_boundary_values(0).check_product().check_matrices();

    Forest<2> plane(MPI_COMM_SELF);
    GridGenerator::subdivided_hyper_rectangle(plane, {2, 3}, {0.1, -1}, {1.5, 0.3});
    for (unsigned level = 0; level < 4; ++level)
      refine_randomly(plane, 10 * seed + level);
    check_products<1, 2, 5, 6, 8>(plane);

    Forest<3> box(MPI_COMM_SELF);
    GridGenerator::subdivided_hyper_rectangle(box, {2, 1, 2}, {0.1, -1, 0}, {1.5, 0.3, 0.7});
    for (unsigned level = 0; level < 2; ++level)
      refine_randomly(box, 10 * seed + level);
    check_products<1, 3, 4>(box);
    Comparison<3, 2, Options{}, float>(box).check_product();
  }
}

TEST(Products, WithOneRefinedCellAtHighDegrees)
{
  dealii::Triangulation<3> triangulation;
  GridGenerator::subdivided_hyper_rectangle(triangulation, {2, 2, 1}, {0, 0, 0}, {1, 2, 1});
  refine_first(triangulation, 1);
  check_products<4, 6, 7, 8>(triangulation);
}

TEST(Products, WithSevenOctantsRefinedAndThreeComponents)
{
  dealii::Triangulation<3> triangulation;
  GridGenerator::subdivided_hyper_cube(triangulation, 2, 0, 1, true);
  refine_first(triangulation, 7);
  Comparison<3, 2, elastic>(triangulation).with_boundary_values(1).check_product().check_matrices();
}

TEST(Products, WithAnisotropicRefinementAndCollocation)
{
  dealii::Triangulation<2> triangulation;
  GridGenerator::hyper_L(triangulation);
  triangulation.refine_global(1);
  for (const auto &cell : triangulation.active_cell_iterators())
    if (cell->index() % 3 < 2)
      cell->set_refine_flag(dealii::RefinementCase<2>::cut_axis(cell->index() % 3));
  triangulation.execute_coarsening_and_refinement();
  Comparison<2, 3, with_faces> comparison(triangulation);
  comparison.check_product().quadrature = dealii::QGaussLobatto<1>(4);
  comparison.check_product();
}

TEST(Products, OnCellsInEveryOrientation)
{
  for (unsigned turns = 0; turns < 4; ++turns) {
    SCOPED_TRACE(turns);
    dealii::Triangulation<2> plane;
    GridGenerator::non_standard_orientation_mesh(plane, turns);
    refine_randomly(plane, turns);
    Comparison<2, 3, with_faces>(plane).check_product();
  }
  for (unsigned bits = 0; bits < 16; ++bits) {
    SCOPED_TRACE(bits);
    dealii::Triangulation<3> pair;
    GridGenerator::non_standard_orientation_mesh(pair, bits & 1, bits & 2, bits & 4, bits & 8);
    refine_first(pair, 1);
    check_products<3>(pair);
  }
}

TEST(DistributedProducts, OnCurvedCellsWithMorePointsThanNodes)
{
  Forest<2> disc(MPI_COMM_WORLD);
  GridGenerator::hyper_ball(disc);
  for (unsigned level = 0; level < 3; ++level)
    refine_randomly(disc, level);
  Comparison<2, 2, Options{6, 2, true}>(disc).check_product().check_matrices();

  Forest<3> shell(MPI_COMM_WORLD);
  GridGenerator::hyper_shell(shell, dealii::Point<3>(), 0.5, 1, 6, true);
  refine_randomly(shell, 1);
  Comparison<3, 3, Options{5, 1, true}>(shell).with_boundary_values(0).check_product();
}

TEST(DistributedProducts, WithPeriodicAndInhomogeneousConstraints)
{
  Forest<2> strip(MPI_COMM_WORLD);
  GridGenerator::subdivided_hyper_cube(strip, 3, 0, 1, true);
  std::vector<dealii::GridTools::PeriodicFacePair<Forest<2>::cell_iterator>> pairs;
  dealii::GridTools::collect_periodic_faces(strip, 0, 1, 0, pairs);
  strip.add_periodicity(pairs);
  for (unsigned level = 0; level < 2; ++level)
    refine_randomly(strip, level);
  Comparison<2, 3, with_faces> comparison(strip);
  dealii::DoFTools::make_periodicity_constraints(comparison.dof_handler, 0, 1, 0,
                                                 comparison.constraints);
  comparison.with_boundary_values(2).check_product().check_matrices();
}

TEST(DistributedProducts, OnTwoSkewCells)
{
  Forest<3> pair(MPI_COMM_WORLD);
  const dealii::Point<3> corners[] = {{1, 0.2, 0}, {0.3, 1, 0.1}, {0, -0.2, 1}};
  GridGenerator::subdivided_parallelepiped<3>(pair, {2, 1, 1}, corners, true);
  Comparison<3, 2, elastic> comparison(pair);
  comparison.with_boundary_values(0).check_product().check_matrices();

  // Vectors with ghosts of their own give the same product, and keep them.
  DistributedVector src = comparison.make_vector(), dst = src, our_src, our_dst;
  comparison.op.initialize_dof_vector(our_src);
  comparison.op.initialize_dof_vector(our_dst);
  for (const auto i : src.locally_owned_elements())
    our_src(i) = src(i) = std::sin(i);
  src.update_ghost_values();
  comparison.op.vmult(dst, src);
  comparison.op.vmult(our_dst, our_src);
  EXPECT_LT(relative_difference(our_dst, dst), 1e-15);
  EXPECT_TRUE(src.has_ghost_elements());
  EXPECT_THAT([&] { comparison.op.Tvmult(dst, src); }, is_refused_for("is_symmetric"));
}

/// The functors of deal.II's step-64, with our namespace.
struct Step64
{
  using Data = Portable::MatrixFree<2, 2>::Data;

  LANDAU_INLINE void operator()(const Data *data, const int cell, const int q) const
  {
    a[data->local_q_point_id(cell, q)] = coefficient<2>(data->get_quadrature_point(cell, q));
  }

  LANDAU_INLINE void operator()(Portable::FEEvaluation<2, 2, 3, 1, double> *phi, const int q) const
  {
    const std::size_t id =
        phi->get_matrix_free_data()->local_q_point_id(phi->get_current_cell_index(), q);
    phi->submit_value(a[id] * phi->get_value(q) + phi->get_gradient(q)[0], q);
    phi->submit_gradient(phi->get_gradient(q), q);
  }

  LANDAU_INLINE void operator()(const Data *data, const double *src, double *dst) const
  {
    Portable::FEEvaluation<2, 2, 3, 1, double> phi(data);
    phi.read_dof_values(src);
    phi.evaluate(dealii::EvaluationFlags::values | dealii::EvaluationFlags::gradients);
    phi.apply_for_each_quad_point(*this);
    phi.integrate(dealii::EvaluationFlags::values | dealii::EvaluationFlags::gradients);
    phi.distribute_local_to_global(dst);
  }

  PointValues<double> a;
};

TEST(DistributedProducts, WithDealIIsFunctorsOnAMultigridLevel)
{
  Forest<2> square(MPI_COMM_WORLD, Forest<2>::limit_level_difference_at_vertices,
                   Forest<2>::construct_multigrid_hierarchy);
  GridGenerator::hyper_cube(square);
  square.refine_global(2);
  Comparison<2, 2> coarse(square);
  DistributedVector src, dst;
  const auto energy = [&](const auto &multiply) {
    dst.reinit(src);
    src = 1;
    multiply();
    return dst.l2_norm();
  };
  coarse.check_product().op.initialize_dof_vector(src);
  const double expected = energy([&] { coarse.op.vmult(dst, src); });

  square.refine_global(1);
  coarse.dof_handler.distribute_dofs(coarse.fe);
  Portable::MatrixFree<2, 2> data;
  const auto reinit = [&] {
    data.reinit(coarse.dof_handler, dealii::AffineConstraints<double>(), coarse.quadrature,
                {.mg_level = 2});
  };
  EXPECT_THAT(reinit, is_refused_for("distribute_mg_dofs"));
  coarse.dof_handler.distribute_mg_dofs();
  reinit();
  const Step64 functor = {data.cells().make_point_values()};
  data.evaluate_coefficients(functor);
  data.initialize_dof_vector(src);
  EXPECT_NEAR(energy([&] { data.cell_loop(functor, src, dst); }), expected, 1e-13 * expected);

  int n_cells = 0;
  for (int pack = 0; pack < data.n_cell_batches(); ++pack)
    for (int lane = 0; lane < data.n_active_entries_per_cell_batch(pack); ++lane)
      n_cells += data.get_cell_iterator(pack, lane)->level() == 2;
  EXPECT_EQ(dealii::Utilities::MPI::sum(n_cells, MPI_COMM_WORLD), 16);
}

TEST(DistributedProducts, RefuseOpenConstraintsOnAllRanks)
{
  Forest<2> square(MPI_COMM_WORLD);
  GridGenerator::subdivided_hyper_cube(square, 3);
  Space<2> space(square, 2, false);
  if (space.dof_handler.locally_owned_dofs().is_element(0)) {
    space.constraints.add_line(0);
    space.constraints.add_line(1);
    space.constraints.add_entry(0, 1, 0.5);
  }
  EXPECT_THAT(
      [&] {
        (Portable::MatrixFree<2, 2>().reinit(space.dof_handler, space.constraints,
                                             dealii::QGauss<1>(3)));
      },
      is_refused_for("close()"));
}
} // namespace
} // namespace Landau::Testing
