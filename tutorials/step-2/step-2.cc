// step-2: an operator of your own. An adaptive 3D Helmholtz problem, solved with deal.II's
// multigrid. doc/intro.dox derives the method, and doc/results.dox shows the output.

#include <landau/mesh/portable_operator.h>

#include <deal.II/base/conditional_ostream.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/base/timer.h>
#include <deal.II/distributed/grid_refinement.h>
#include <deal.II/distributed/tria.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_q.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/lac/precondition.h>
#include <deal.II/lac/solver_cg.h>
#include <deal.II/multigrid/mg_coarse.h>
#include <deal.II/multigrid/mg_matrix.h>
#include <deal.II/multigrid/mg_smoother.h>
#include <deal.II/multigrid/mg_transfer_global_coarsening.h>
#include <deal.II/multigrid/multigrid.h>
#include <deal.II/numerics/data_out.h>
#include <deal.II/numerics/error_estimator.h>
#include <deal.II/numerics/vector_tools_boundary.h>
#include <deal.II/numerics/vector_tools_integrate_difference.h>

#include <iomanip>
#include <iostream>

namespace Step2
{
using namespace dealii;

constexpr int dim = 3;
constexpr int degree = 3;
constexpr unsigned int n_cycles = 7;

// We solve −∇·(a ∇u) + u = f on [−1, 1]³, with f and the boundary values such that u is a narrow
// peak on a slope.
double coefficient(const Point<dim> &x)
{
  return 1 + 4 * x.norm_square();
}

class Solution : public Function<dim>
{
public:
  double value(const Point<dim> &x, unsigned int = 0) const override { return peak(x) + x[0]; }

  Tensor<1, dim> gradient(const Point<dim> &x, unsigned int = 0) const override
  {
    return -2 * sharpness * peak(x) * (x - centre) + Point<dim>::unit_vector(0);
  }

  double source(const Point<dim> &x) const
  {
    const double laplacian =
        2 * sharpness * (2 * sharpness * x.distance_square(centre) - dim) * peak(x);
    return value(x) - coefficient(x) * laplacian - 8 * x * gradient(x);
  }

private:
  double peak(const Point<dim> &x) const
  {
    return std::exp(-sharpness * x.distance_square(centre));
  }

  const double sharpness = 30;
  const Point<dim> centre{0.3, 0.2, -0.1};
};

// This is all that Landau needs to know of the operator: what happens at one quadrature point. The
// product and the diagonal follow from it, in either precision.
template <typename Number>
struct Helmholtz
{
  static constexpr unsigned int evaluation_flags =
      Landau::EvaluationFlags::values | Landau::EvaluationFlags::gradients;
  static constexpr unsigned int integration_flags = evaluation_flags;
  static constexpr bool is_symmetric = true;

  template <typename Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    phi->submit_value(phi->get_value(q), q);
    phi->submit_gradient(a(phi, q) * phi->get_gradient(q), q);
  }

  Landau::PointValues<Number> a;
};

// A right-hand side is a functor that reads nothing.
struct Source
{
  static constexpr unsigned int evaluation_flags = Landau::EvaluationFlags::nothing;
  static constexpr unsigned int integration_flags = Landau::EvaluationFlags::values;

  template <typename Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    phi->submit_value(f(phi, q), q);
  }

  Landau::PointValues<double> f;
};

// The space and the operator on one mesh. The problem itself has one in double precision, and each
// multigrid level one in single precision.
template <typename Number>
struct Discretization
{
  using MatrixFree = Landau::Portable::MatrixFree<dim, degree, degree + 1, 1, Number>;
  using Operator = Landau::Portable::Operator<MatrixFree, Helmholtz<Number>>;
  using Vector = LinearAlgebra::distributed::Vector<Number>;

  void reinit(const Triangulation<dim> &triangulation, const Function<dim, Number> &boundary_values)
  {
    dof_handler.reinit(triangulation);
    dof_handler.distribute_dofs(FE_Q<dim>(degree));
    constraints.clear();
    constraints.reinit(DoFTools::extract_locally_relevant_dofs(dof_handler));
    DoFTools::make_hanging_node_constraints(dof_handler, constraints);
    VectorTools::interpolate_boundary_values(dof_handler, 0, boundary_values, constraints);
    constraints.close();

    const auto matrix_free = std::make_shared<MatrixFree>();
    matrix_free->reinit(dof_handler, constraints, QGauss<1>(degree + 1));
    matrix.initialize(matrix_free, {matrix_free->tabulate(coefficient)});
  }

  DoFHandler<dim> dof_handler;
  AffineConstraints<Number> constraints;
  Operator matrix;
};

class HelmholtzProblem
{
public:
  void run();

private:
  using Level = Discretization<float>;

  struct Result
  {
    double n_dofs, l2_error, h1_error;
    unsigned int n_iterations;
  };

  void setup_system();
  unsigned int solve();
  double compute_error(VectorTools::NormType norm) const;
  void refine_grid();
  void output_results() const;
  void check_results(const std::vector<Result> &results) const;

  const MPI_Comm communicator = MPI_COMM_WORLD;
  parallel::distributed::Triangulation<dim> triangulation{communicator};
  const Solution exact = {};
  Discretization<double> system;
  Discretization<double>::Vector solution, rhs;

  ConditionalOStream pcout{std::cout, Utilities::MPI::this_mpi_process(communicator) == 0};
  mutable TimerOutput timer{communicator, pcout, TimerOutput::never, TimerOutput::wall_times};
};

// Products treat all constraints as homogeneous, so the boundary values move to the right-hand
// side.
void HelmholtzProblem::setup_system()
{
  const TimerOutput::Scope scope(timer, "Set up");
  system.reinit(triangulation, exact);
  const auto &matrix_free = *system.matrix.get_matrix_free();
  matrix_free.initialize_dof_vector(solution);
  matrix_free.initialize_dof_vector(rhs);
  const Source source = {
      matrix_free.tabulate([&](const Point<dim> &x) { return exact.source(x); })};
  Landau::add_right_hand_side(rhs, matrix_free, source);
  system.matrix.subtract_inhomogeneities(rhs, system.constraints);
}

// All of this is plain deal.II. Each level is a coarser mesh of the whole domain, with its own
// hanging nodes.
unsigned int HelmholtzProblem::solve()
{
  TimerOutput::Scope setup_scope(timer, "Set up multigrid");
  using Smoother = PreconditionChebyshev<Level::Operator, Level::Vector>;
  const auto meshes =
      MGTransferGlobalCoarseningTools::create_geometric_coarsening_sequence(triangulation);
  const unsigned int finest = meshes.size() - 1;
  std::vector<Level> levels(finest + 1);
  MGLevelObject<MGTwoLevelTransfer<dim, Level::Vector>> transfers(0, finest);
  MGLevelObject<Level::Operator> matrices(0, finest);
  MGLevelObject<Smoother::AdditionalData> smoother_data(0, finest);
  for (unsigned int l = 0; l <= finest; ++l) {
    levels[l].reinit(*meshes[l], Functions::ZeroFunction<dim, float>());
    if (l > 0)
      transfers[l].reinit(levels[l].dof_handler, levels[l - 1].dof_handler, levels[l].constraints,
                          levels[l - 1].constraints);
    matrices[l] = levels[l].matrix;
    matrices[l].compute_diagonal();
    // On the coarsest level the smoother is the solver, and picks its own degree.
    smoother_data[l].preconditioner = matrices[l].get_matrix_diagonal_inverse();
    smoother_data[l].degree = l > 0 ? 5 : numbers::invalid_unsigned_int;
    smoother_data[l].smoothing_range = l > 0 ? 15 : 1e-3;
    smoother_data[l].eig_cg_n_iterations = l > 0 ? 10 : matrices[l].m();
  }

  const MGTransferGlobalCoarsening<dim, Level::Vector> transfer(
      transfers, [&](const unsigned int l, Level::Vector &vector) {
        matrices[l].initialize_dof_vector(vector);
      });
  MGSmootherPrecondition<Level::Operator, Smoother, Level::Vector> smoother;
  smoother.initialize(matrices, smoother_data);
  const MGCoarseGridApplySmoother<Level::Vector> coarse(smoother);
  const mg::Matrix<Level::Vector> level_matrix(matrices);
  Multigrid<Level::Vector> multigrid(level_matrix, coarse, transfer, smoother, smoother);
  const PreconditionMG preconditioner(system.dof_handler, multigrid, transfer);
  setup_scope.stop();

  const TimerOutput::Scope scope(timer, "Solve");
  SolverControl control(100, 1e-10 * rhs.l2_norm());
  SolverCG<Discretization<double>::Vector>(control).solve(system.matrix, solution, rhs,
                                                          preconditioner);
  system.constraints.distribute(solution);

  // The error estimator reads the neighbours' cells too.
  Discretization<double>::Vector ghosted(system.dof_handler.locally_owned_dofs(),
                                         system.constraints.get_local_lines(), communicator);
  ghosted.copy_locally_owned_data_from(solution);
  ghosted.update_ghost_values();
  solution.swap(ghosted);
  return control.last_step();
}

double HelmholtzProblem::compute_error(const VectorTools::NormType norm) const
{
  const TimerOutput::Scope scope(timer, "Compute errors");
  Vector<float> errors;
  VectorTools::integrate_difference(system.dof_handler, solution, exact, errors,
                                    QGauss<dim>(degree + 2), norm);
  return VectorTools::compute_global_error(triangulation, errors, norm);
}

void HelmholtzProblem::refine_grid()
{
  const TimerOutput::Scope scope(timer, "Refine");
  Vector<float> indicators(triangulation.n_active_cells());
  KellyErrorEstimator<dim>::estimate(system.dof_handler, QGauss<dim - 1>(degree + 1), {}, solution,
                                     indicators);
  parallel::distributed::GridRefinement::refine_and_coarsen_fixed_number(triangulation, indicators,
                                                                         0.15, 0);
  triangulation.execute_coarsening_and_refinement();
}

void HelmholtzProblem::output_results() const
{
  const TimerOutput::Scope scope(timer, "Output");
  DataOut<dim> data_out;
  data_out.add_data_vector(system.dof_handler, solution, "solution");
  data_out.build_patches();
  data_out.write_vtu_with_pvtu_record("./", "solution", 0, communicator, 1);
}

// With N unknowns, the best errors that Q_p can give fall as N^(−(p+1)/3) in L² and N^(−p/3) in H¹.
void HelmholtzProblem::check_results(const std::vector<Result> &results) const
{
  const Result &early = results[2], &last = results.back();
  const double refinement = std::log(last.n_dofs / early.n_dofs) / dim;
  const double l2_order = std::log(early.l2_error / last.l2_error) / refinement;
  const double h1_order = std::log(early.h1_error / last.h1_error) / refinement;
  pcout << std::fixed << std::setprecision(2) << "\nOrders of convergence: " << l2_order
        << " in L2, " << h1_order << " in H1\n";
  AssertThrow(l2_order > degree + 0.8 && h1_order > degree - 0.2,
              ExcMessage("The convergence is not optimal."));
  AssertThrow(last.n_iterations <= early.n_iterations + 1,
              ExcMessage("The iterations grow with the mesh."));
}

void HelmholtzProblem::run()
{
  GridGenerator::hyper_cube(triangulation, -1, 1);
  triangulation.refine_global(2);
  pcout << "  cells  unknowns  iterations  L2 error  H1 error\n"
        << std::scientific << std::setprecision(2);
  std::vector<Result> results;
  for (unsigned int cycle = 0; cycle < n_cycles; ++cycle) {
    if (cycle > 0)
      refine_grid();
    setup_system();
    const unsigned int n_iterations = solve();
    results.push_back({1. * system.dof_handler.n_dofs(), compute_error(VectorTools::L2_norm),
                       compute_error(VectorTools::H1_seminorm), n_iterations});
    pcout << std::setw(7) << triangulation.n_global_active_cells() << std::setw(10)
          << system.dof_handler.n_dofs() << std::setw(12) << n_iterations << std::setw(10)
          << results.back().l2_error << std::setw(10) << results.back().h1_error << std::endl;
  }
  output_results();
  check_results(results);
  timer.print_summary();
}
} // namespace Step2

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Step2::HelmholtzProblem().run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
