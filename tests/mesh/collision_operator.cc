#include "space.h"

#include <landau/mesh/collision_operator.h>
#include <landau/physics/constants.h>

#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/lac/solver_gmres.h>

namespace Landau::Testing
{
namespace
{
using Vector = dealii::LinearAlgebra::distributed::Vector<double>;
using BlockVector = dealii::LinearAlgebra::distributed::BlockVector<double>;

const std::vector<MeshSpecies> species = {{"D", 3.3435837724e-27, 1, 3e5},
                                          {"He", 6.6446573357e-27, 2, 2e5},
                                          {"T", 5.0073567446e-27, 1, 3e5}};
const std::vector<BiMaxwellian> states = {
    {5e19, 2000, 1500, 1e5}, {1e18, 1500, 1500, 0}, {4e19, 2500, 3000, -5e4}};
/// About a tenth of a collision time.
constexpr double step = 2e-4;

/// Off-centre refinement of 2 × 4 cells on [0, 5] × [−5, 5] × @p length.
Forest<2> &make_mesh(Forest<2> &forest, const double length = 1)
{
  dealii::GridGenerator::subdivided_hyper_rectangle(forest, {2, 4}, {0, -5 * length},
                                                    {5 * length, 5 * length});
  for (const auto &cell : forest.active_cell_iterators())
    if (cell->is_locally_owned() && cell->center().distance({0, length}) < 3.2 * length)
      cell->set_refine_flag();
  forest.execute_coarsening_and_refinement();
  return forest;
}

template <class VectorType = BlockVector>
struct Problem : Space<2>
{
  Problem(const Forest<2> &forest, const std::vector<MeshSpecies> &species,
          const bool corrections = true)
      : Space<2>(forest, 3)
  {
    collisions.reinit(
        mapping, dof_handler, constraints, quadrature, species,
        {.coulomb_logarithm = 15, .corrections = corrections, .solver = {.tolerance = 1e-12}});
    collisions.initialize_dof_vector(f);
    collisions.set_maxwellians(f, {states.begin(), states.begin() + std::ssize(species)});
  }

  std::vector<Moments> moments_after_a_step()
  {
    collisions.advance(f, step, {.electric_field = 1.});
    return collisions.compute_moments(f);
  }

  CollisionOperator<2, VectorType> collisions;
  VectorType f;
};

void expect_near(const std::vector<Moments> &actual, const std::vector<Moments> &expected,
                 const double tolerance)
{
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t a = 0; a < actual.size(); ++a) {
    const Moments &m = expected[a];
    EXPECT_NEAR(actual[a].density, m.density, tolerance * m.density);
    EXPECT_NEAR(actual[a].momentum, m.momentum,
                tolerance * std::sqrt(2 * species[a].mass * m.density * m.energy()));
    EXPECT_NEAR(actual[a].parallel_energy, m.parallel_energy, tolerance * m.energy());
    EXPECT_NEAR(actual[a].perpendicular_energy, m.perpendicular_energy, tolerance * m.energy());
  }
}

/// Integrates @p f with deal.II alone, which reads its constrained and ghost entries too.
Moments integrate(const Space<2> &space, const Vector &f, const MeshSpecies &s)
{
  dealii::FEValues<2> phi(space.mapping, space.fe, space.quadrature,
                          dealii::update_values | dealii::update_JxW_values |
                              dealii::update_quadrature_points);
  std::vector<double> values(phi.n_quadrature_points), sums(4);
  for (const auto &cell : space.dof_handler.active_cell_iterators()) {
    if (!cell->is_locally_owned())
      continue;
    phi.reinit(cell);
    phi.get_function_values(f, values);
    for (const unsigned q : phi.quadrature_point_indices()) {
      const dealii::Point<2> v = s.velocity_unit * phi.quadrature_point(q);
      const double n =
          values[q] * 2 * Constants::pi * v[0] * s.velocity_unit * s.velocity_unit * phi.JxW(q);
      sums[0] += n;
      sums[1] += n * s.mass * v[1];
      sums[2] += n * s.mass * v[1] * v[1] / 2;
      sums[3] += n * s.mass * v[0] * v[0] / 2;
    }
  }
  dealii::Utilities::MPI::sum(sums, MPI_COMM_WORLD, sums);
  return {sums[0], sums[1], sums[2], sums[3]};
}

/// The largest difference in any block, relative to that block.
double distance(BlockVector a, const BlockVector &b)
{
  a -= b;
  double largest = 0;
  for (unsigned k = 0; k < a.n_blocks(); ++k)
    largest = std::max(a.block(k).l2_norm() / b.block(k).l2_norm(), largest);
  return largest;
}

class DistributedCollisions : public testing::Test
{
protected:
  Forest<2> forest{MPI_COMM_WORLD};
  Forest<2> whole_forest{MPI_COMM_SELF};
};

TEST_F(DistributedCollisions, HoldPhysicalValuesThatDealIICanIntegrate)
{
  Problem problem(make_mesh(forest), species);
  const std::vector<Moments> initial = problem.collisions.compute_moments(problem.f);
  problem.f.update_ghost_values();
  const std::vector<Moments> moments = problem.moments_after_a_step();

  std::vector<Moments> integrals;
  for (int a = 0; a < 3; ++a) {
    const BiMaxwellian state = initial[a].bi_maxwellian(species[a].mass);
    EXPECT_NEAR(state.density / states[a].density, 1, 1e-12);
    EXPECT_NEAR(state.parallel_temperature / states[a].parallel_temperature, 1, 1e-12);
    integrals.push_back(integrate(problem, problem.f.block(a), species[a]));
  }
  expect_near(moments, integrals, 1e-13);
  EXPECT_GT(moments[1].energy(), 1.01 * initial[1].energy());
}

TEST(DistributedCollisionsIn3V, ShareTheFastSumAndAgreeWithOneRank)
{
  const auto moments_after_a_step = [](const MPI_Comm communicator) {
    Forest<3> forest(communicator);
    dealii::GridGenerator::subdivided_hyper_cube(forest, 6, -5, 5);
    for (const auto &cell : forest.active_cell_iterators())
      if (cell->is_locally_owned() && cell->center().distance({1, 0.5, 1}) < 2.2)
        cell->set_refine_flag();
    forest.execute_coarsening_and_refinement();
    const Space<3> space(forest, 2);
    CollisionOperator<3, Vector> collisions;
    collisions.reinit(space.mapping, space.dof_handler, space.constraints, space.quadrature,
                      {species[0]}, {.solver = {.tolerance = 1e-5}, .sum_tolerance = 1e-3});
    Vector f;
    collisions.initialize_dof_vector(f);
    collisions.set_maxwellians(f, {states[0]});
    collisions.advance(f, step);
    return collisions.compute_moments(f);
  };
  const std::vector<Moments> moments = moments_after_a_step(MPI_COMM_WORLD);
  expect_near(moments, moments_after_a_step(MPI_COMM_SELF), 1e-12);
  EXPECT_LT(moments[0].bi_maxwellian(species[0].mass).parallel_temperature,
            0.995 * states[0].parallel_temperature);
}

TEST_F(DistributedCollisions, AgreeWithOneRank)
{
  expect_near(Problem(make_mesh(forest), species).moments_after_a_step(),
              Problem(make_mesh(whole_forest), species).moments_after_a_step(), 1e-13);
}

TEST_F(DistributedCollisions, WorkOnARankWithoutCells)
{
  // One cell cannot be shared out, and is too coarse for the corrections.
  for (Forest<2> *triangulation : {&forest, &whole_forest})
    dealii::GridGenerator::hyper_rectangle(*triangulation, {0, -1.5}, {2, 1.5});
  expect_near(Problem<Vector>(forest, {species[0]}, false).moments_after_a_step(),
              Problem(whole_forest, {species[0]}, false).moments_after_a_step(), 1e-13);
}

TEST_F(DistributedCollisions, TakeAMeshInMetresPerSecond)
{
  MeshSpecies in_si = species[0];
  in_si.velocity_unit = 1;
  expect_near(
      Problem<Vector>(make_mesh(forest, species[0].velocity_unit), {in_si}).moments_after_a_step(),
      Problem(make_mesh(whole_forest), {species[0]}).moments_after_a_step(), 1e-11);
}

TEST_F(DistributedCollisions, HaveAMassOperatorThatCGInverts)
{
  Problem<Vector> problem(make_mesh(forest), {species[0]});
  const auto mass = problem.collisions.mass_operator();
  Vector rhs, solution, ones;
  for (Vector *vector : {&rhs, &solution, &ones})
    mass.reinit_domain_vector(*vector, false);
  mass.vmult(rhs, problem.f);
  ones = 1.;
  EXPECT_NEAR(ones * rhs * std::pow(species[0].velocity_unit, 3) / states[0].density, 1, 1e-12);

  dealii::SolverControl control(2000, 1e-15 * rhs.l2_norm());
  dealii::SolverCG<Vector>(control).solve(mass, solution, rhs, dealii::PreconditionIdentity());
  problem.constraints.distribute(solution);
  solution -= problem.f;
  EXPECT_LT(solution.l2_norm(), 1e-10 * problem.f.l2_norm());
}

TEST_F(DistributedCollisions, LetNewtonAndGMRESReproduceAStep)
{
  // The balance source is held fixed within a step, whereas evaluate() takes it from its argument.
  Problem problem(make_mesh(forest), species, false);
  const CollisionOperator<2> &collisions = problem.collisions;
  const Conditions conditions = {.electric_field = 1.};
  const auto mass = collisions.mass_operator();

  BlockVector f = problem.f, residual = f, update = f;
  for (int iteration = 0; iteration < 4; ++iteration) {
    collisions.evaluate(residual, f, conditions);
    residual *= step;
    update = problem.f;
    update -= f;
    mass.vmult_add(residual, update);

    dealii::SolverControl control(1000, 1e-6 * residual.l2_norm());
    update = 0;
    dealii::SolverGMRES<BlockVector>(control,
                                     dealii::SolverGMRES<BlockVector>::AdditionalData(1000))
        .solve(mass - step * collisions.jacobian_operator(f, conditions), update, residual,
               dealii::PreconditionIdentity());
    for (unsigned a = 0; a < update.n_blocks(); ++a)
      problem.constraints.distribute(update.block(a));
    f += update;
  }

  EXPECT_GT(distance(f, problem.f), 1e-2);
  collisions.advance(problem.f, step, conditions);
  EXPECT_LT(distance(f, problem.f), 1e-10);
}

TEST_F(DistributedCollisions, RefuseASpaceThatDoesNotHoldTheInvariants)
{
  const auto reinit = [](const Space<2> &space) {
    CollisionOperator<2>().reinit(space.mapping, space.dof_handler, space.constraints,
                                  space.quadrature, species);
  };
  make_mesh(forest);
  EXPECT_THAT([&] { reinit(Space<2>(forest, 1)); }, is_refused_for("does not hold v²"));

  Space<2> dirichlet(forest, 3, false);
  dealii::DoFTools::make_zero_boundary_constraints(dirichlet.dof_handler, dirichlet.constraints);
  dirichlet.constraints.close();
  EXPECT_THAT([&] { reinit(dirichlet); }, is_refused_for("no Dirichlet"));

  dealii::GridGenerator::hyper_cube(whole_forest, -1, 1);
  EXPECT_THAT([&] { reinit(Space<2>(whole_forest, 3)); }, is_refused_for("cannot be negative"));
}

TEST_F(DistributedCollisions, NameMistakesInTheirUse)
{
  Problem problem(make_mesh(forest), species);
  const CollisionOperator<2> &collisions = problem.collisions;
  BlockVector wrong(2);
  EXPECT_THAT([&] { CollisionOperator<2>().advance(problem.f, step); }, is_refused_for("reinit()"));
  EXPECT_THAT([&] { Problem<Vector>(forest, species); }, is_refused_for("Use a BlockVector"));
  EXPECT_THAT([&] { Problem(forest, {}); }, is_refused_for("at least one species"));
  EXPECT_THAT([&] { collisions.advance(wrong, step); }, is_refused_for("2 blocks for 3 species"));
  wrong.reinit(3);
  EXPECT_THAT([&] { collisions.evaluate(wrong, problem.f); }, is_refused_for("not laid out"));
  EXPECT_THAT([&] { collisions.set_maxwellians(problem.f, {states[0]}); },
              is_refused_for("species"));
  EXPECT_THAT([&] { collisions.jacobian_operator(problem.f).Tvmult(wrong, problem.f); },
              is_refused_for("transposed"));

  const BlockVector before = problem.f;
  EXPECT_THAT([&] { collisions.advance(problem.f, step, {.electric_field = NAN}); },
              is_refused_for("finite"));
  EXPECT_EQ(distance(problem.f, before), 0);
}
} // namespace
} // namespace Landau::Testing
