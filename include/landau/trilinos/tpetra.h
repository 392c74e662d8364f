#pragma once

#include <landau/solvers/extensions.h>

#include <Tpetra_CrsMatrix_fwd.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Operator.hpp>
#include <Tpetra_Vector.hpp>

/// Our vectors, matrices and operators as Tpetra's, in the same memory.
namespace Landau::Trilinos
{
using Map = Tpetra::Map<>;
using MultiVector = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using CrsMatrix = Tpetra::CrsMatrix<double>;

/// Each rank owns the next @p n_owned entries. Collective.
Teuchos::RCP<const Map> make_map(std::size_t n_owned, MPI_Comm communicator);

/// A vector of one column that views @p values, which must outlive it.
Teuchos::RCP<MultiVector> view_vector(const Teuchos::RCP<const Map> &map,
                                      const DeviceView<double *> &values);

/// The matrix that has each rank's @p matrix on its diagonal. It shares the values, so it follows a
/// new assembly. Collective.
Teuchos::RCP<CrsMatrix> view_matrix(const Teuchos::RCP<const Map> &map,
                                    const SparseMatrix<double> &matrix);

/// A Tpetra::Operator that hands the columns of Tpetra's vectors to @p apply, or for the
/// transpose to @p apply_transposed. Only a product that is added to a vector needs one of its own.
Teuchos::RCP<Operator> make_operator(const Teuchos::RCP<const Map> &map, LinearMap apply,
                                     LinearMap apply_transposed = {});

/// The same for anything with vmult() and perhaps Tvmult(), such as a Portable::Operator, a
/// BatchMatrix or a PointBlockJacobi. @p op must outlive the result.
template <class OperatorType>
Teuchos::RCP<Operator> view_operator(const Teuchos::RCP<const Map> &map, const OperatorType &op)
{
  using View = DeviceView<double *>;
  // Our operators take two vectors of one type, and do not write to the source.
  const auto as_source = [](const DeviceView<const double *> &src) {
    return View(const_cast<double *>(src.data()), src.size());
  };
  LinearMap transposed;
  if constexpr (requires(View x) { op.Tvmult(x, x); })
    transposed = [&op, as_source](View dst, const auto &src) { op.Tvmult(dst, as_source(src)); };
  return make_operator(
      map, [&op, as_source](View dst, const auto &src) { op.vmult(dst, as_source(src)); },
      transposed);
}
} // namespace Landau::Trilinos
