// step-3: a Newton solver of your own. Belos solves with the matrix-free Jacobian of the collision
// operator, and three preconditioners compete.
// doc/intro.dox derives the method, and doc/results.dox shows the output.

#include <landau/mesh/velocity_grids.h>
#include <landau/physics/constants.h>
#include <landau/simulation/batch_stepper.h>
#include <landau/simulation/linearization.h>
#include <landau/solvers/point_block_jacobi.h>
#include <landau/trilinos/solvers.h>
#include <landau/trilinos/tpetra.h>

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/mpi.h>
#include <deal.II/base/timer.h>

#include <BelosBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>

#include <iomanip>
#include <iostream>

namespace Step3
{
using namespace Landau;
using Teuchos::RCP;
using Trilinos::MultiVector;

constexpr int n_vertices = 32;
constexpr double step = 1e-5;

// Electrons and protons. The default mesh is [0, 1] × [−1, 1], so a grid's unit is its radius in
// m/s.
Plasma make_plasma()
{
  const MeshTables mesh = make_default_mesh(3);
  return {.species = {{"e", Constants::electron_mass, -1, 0}, {"H", Constants::proton_mass, 1, 1}},
          .grids = {{mesh, 7.5e7}, {mesh, 1.7e6}},
          .coulomb_logarithm = 15,
          .corrections = false};
}

class NewtonSolver
{
public:
  void run();

private:
  /// A preconditioner is made from the linearization, once for each Newton iteration.
  using Setup = std::function<LinearMap()>;

  void setup_system();
  void compute_residual();
  int solve(const LinearMap &preconditioner);
  void advance(const std::string &name, const Setup &setup);
  void output_results(const std::string &name, int n_newton, int n_krylov, double seconds);

  const MPI_Comm communicator = MPI_COMM_WORLD;
  const int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  const int n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator);
  const int first_vertex = n_vertices * rank / n_ranks;
  const int n_own_vertices = n_vertices * (rank + 1) / n_ranks - first_vertex;

  const Plasma plasma = make_plasma();
  BatchStepper stepper{plasma};
  BatchOperator &collisions = stepper.get_operator();
  Linearization linearization{collisions};

  // Our arrays and Tpetra's vectors are two views of the same memory.
  struct Field
  {
    Batch batch;
    RCP<MultiVector> vector;
  };
  RCP<const Trilinos::Map> map;
  Field f, old_f, expected, residual, update;

  dealii::ConditionalOStream pcout{std::cout, rank == 0};
};

// Vertices do not couple, so each rank takes a range of them. The density rises from vertex to
// vertex, and the electrons are anisotropic.
void NewtonSolver::setup_system()
{
  map = Trilinos::make_map(n_own_vertices * plasma.n_unknowns(), communicator);
  for (Field *field : {&f, &old_f, &expected, &residual, &update}) {
    field->batch = make_batch(plasma, n_own_vertices);
    field->vector = Trilinos::view_vector(map, flatten(field->batch.f));
  }

  std::vector<BiMaxwellian> states;
  for (int vertex = first_vertex; vertex < first_vertex + n_own_vertices; ++vertex) {
    const double density = 5e19 * (1 + 2. * vertex / n_vertices);
    states.insert(states.end(), {{density, 800, 1200}, {density, 900, 900}});
  }
  collisions.initialize(old_f.batch, states);

  // The library's own solver gives the answer to compare with.
  expected.vector->assign(*old_f.vector);
  stepper.advance(expected.batch, step).require_converged();
}

// r = M (f − f_old) − step × C(f).
void NewtonSolver::compute_residual()
{
  update.vector->update(1, *f.vector, -1, *old_f.vector, 0);
  collisions.apply_mass(residual.batch.f, update.batch.f);
  collisions.evaluate(update.batch.f, f.batch);
  residual.vector->update(-step, *update.vector, 1);
}

// The batched solver is an iteration itself, so GMRES must be flexible.
int NewtonSolver::solve(const LinearMap &preconditioner)
{
  const auto jacobian = Trilinos::make_operator(
      map, [&](const auto &dst, const auto &src) { linearization.apply_jacobian(dst, src); });
  update.vector->putScalar(0);
  const auto problem =
      Teuchos::rcp(new Belos::LinearProblem<double, MultiVector, Trilinos::Operator>(
          jacobian, update.vector, residual.vector));
  problem->setRightPrec(Trilinos::make_operator(map, preconditioner));
  problem->setProblem();

  const auto parameters = Teuchos::parameterList();
  parameters->set("Flexible Gmres", true).set("Convergence Tolerance", 1e-4).set("Num Blocks", 100);
  Belos::BlockGmresSolMgr<double, MultiVector, Trilinos::Operator> gmres(problem, parameters);
  AssertThrow(gmres.solve() == Belos::Converged, dealii::ExcMessage("Belos did not converge."));
  return gmres.getNumIters();
}

void NewtonSolver::advance(const std::string &name, const Setup &setup)
{
  const dealii::Timer timer;
  f.vector->assign(*old_f.vector);
  int n_newton = 0, n_krylov = 0;
  do {
    AssertThrow(++n_newton < 10, dealii::ExcMessage("Newton's method did not converge."));
    compute_residual();
    linearization.reinit(f.batch, {.mass = 1, .stiffness = step});
    n_krylov += solve(setup());
    f.vector->update(-1, *update.vector, 1);
  } while (update.vector->getVector(0)->norm2() > 1e-8 * f.vector->getVector(0)->norm2());
  output_results(name, n_newton, n_krylov, timer.wall_time());
}

void NewtonSolver::output_results(const std::string &name, const int n_newton, const int n_krylov,
                                  const double seconds)
{
  update.vector->update(1, *f.vector, -1, *expected.vector, 0);
  const double difference = update.vector->getVector(0)->norm2() / f.vector->getVector(0)->norm2();
  pcout << std::left << std::setw(18) << name << std::right << std::setw(7) << n_newton
        << std::setw(8) << n_krylov << std::fixed << std::setprecision(3) << std::setw(9) << seconds
        << std::scientific << std::setprecision(1) << std::setw(12) << difference << std::endl;
  AssertThrow(difference < 1e-9, dealii::ExcMessage("The answer is not BatchStepper's."));
}

void NewtonSolver::run()
{
  setup_system();
  pcout << n_vertices << " vertices, " << map->getGlobalNumElements() << " unknowns\n\n"
        << "preconditioner     Newton  FGMRES  seconds  difference\n";

  // One kernel solves all species blocks of a tile roughly, and no matrix is stored.
  advance("batched BiCGStab", [&]() -> LinearMap {
    return [&](const auto &dst, const auto &src) {
      linearization.solve_blocks(dst, src,
                                 {.method = KrylovMethod::bicgstab, .krylov = {.tolerance = 1e-2}});
    };
  });

  // The other two work on the assembled blocks, whose pattern is made only once.
  SparseMatrix<double> blocks;
  PointBlockJacobi<> jacobi(linearization.size(), 1);
  advance("Jacobi", [&]() -> LinearMap {
    linearization.assemble(blocks);
    jacobi.update(blocks);
    return [&](const auto &dst, const auto &src) { jacobi.vmult(dst, src); };
  });

  const std::shared_ptr<DirectSolver> lu = Trilinos::make_amesos_solver();
  advance("LU", [&]() -> LinearMap {
    linearization.assemble(blocks);
    lu->factorize(blocks);
    return [&](const auto &dst, const auto &src) { lu->solve(dst, src); };
  });
}
} // namespace Step3

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Step3::NewtonSolver().run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
