#include <landau/base/error.h>
#include <landau/trilinos/solvers.h>
#include <landau/trilinos/tpetra.h>

#include <Amesos2_KLU2.hpp>
#include <BelosBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Tpetra_CrsMatrix.hpp>

namespace Landau::Trilinos
{
namespace
{
/// Trilinos has no vectors of constant entries, but does not write to a right-hand side.
Teuchos::RCP<const MultiVector> view_rhs(const Teuchos::RCP<const Map> &map,
                                         const DeviceView<const double *> &b)
{
  return view_vector(map, DeviceView<double *>(const_cast<double *>(b.data()), b.size()));
}

class AmesosSolver : public DirectSolver
{
public:
  void factorize(const SparseMatrix<double> &matrix) override
  try {
    // KLU2 takes the empty matrix of an idle rank for singular.
    if (matrix.pattern.n_rows() == 0)
      return;
    if (lu.is_null() || matrix.values != values) {
      values = matrix.values;
      map = make_map(matrix.pattern.n_rows(), MPI_COMM_SELF);
      lu = Teuchos::rcp(new Amesos2::KLU2<CrsMatrix, MultiVector>(view_matrix(map, matrix),
                                                                  Teuchos::null, Teuchos::null));
      lu->symbolicFactorization();
    }
    lu->numericFactorization();
  } catch (const std::runtime_error &error) {
    lu = Teuchos::null;
    fail("Amesos2 could not factorize the matrix, which may be singular. ", error.what());
  }

  void solve(const DeviceView<double *> &x, const DeviceView<const double *> &b) const override
  {
    if (x.size() == 0)
      return;
    require(!lu.is_null(), "The direct solver has no factors. Call factorize() first.");
    lu->solve(view_vector(map, x).get(), view_rhs(map, b).get());
  }

private:
  DeviceView<double *> values;
  Teuchos::RCP<const Map> map;
  Teuchos::RCP<Amesos2::Solver<CrsMatrix, MultiVector>> lu;
};

class BelosSolver : public FlexibleKrylovSolver
{
public:
  explicit BelosSolver(const MPI_Comm communicator) : communicator(communicator) {}

  int solve(const LinearMap &matrix, const LinearMap &preconditioner, const DeviceView<double *> &x,
            const DeviceView<const double *> &b, const KrylovControl &control) override
  {
    const Teuchos::RCP<const Map> map = make_map(x.size(), communicator);
    Kokkos::deep_copy(x, 0);
    const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, MultiVector, Operator>(
        make_operator(map, matrix), view_vector(map, x), view_rhs(map, b)));
    problem->setRightPrec(make_operator(map, preconditioner));
    problem->setProblem();

    const auto parameters = Teuchos::parameterList();
    parameters->set("Flexible Gmres", true)
        .set("Convergence Tolerance", control.tolerance)
        .set("Maximum Iterations", control.max_iterations)
        .set("Maximum Restarts", control.max_iterations)
        .set("Num Blocks",
             static_cast<int>(std::min<std::size_t>(control.restart, map->getGlobalNumElements())));
    Belos::BlockGmresSolMgr<double, MultiVector, Operator> gmres(problem, parameters);
    try {
      gmres.solve();
    } catch (const Belos::BelosError &) { // NOLINT(bugprone-empty-catch)
      // It met a NaN or could not extend its basis. The caller judges x.
    }
    return gmres.getNumIters();
  }

private:
  MPI_Comm communicator;
};
} // namespace

std::shared_ptr<DirectSolver> make_amesos_solver()
{
  return std::make_shared<AmesosSolver>();
}

std::shared_ptr<FlexibleKrylovSolver> make_belos_solver(const MPI_Comm communicator)
{
  return std::make_shared<BelosSolver>(communicator);
}
} // namespace Landau::Trilinos
