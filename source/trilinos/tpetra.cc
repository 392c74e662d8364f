#include <landau/base/error.h>
#include <landau/trilinos/tpetra.h>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>

namespace Landau::Trilinos
{
namespace
{
class WrappedOperator : public Operator
{
public:
  WrappedOperator(const Teuchos::RCP<const Map> &map, LinearMap forward, LinearMap transposed)
      : map(map), forward(std::move(forward)), transposed(std::move(transposed))
  {
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return map; }
  Teuchos::RCP<const Map> getRangeMap() const override { return map; }
  bool hasTransposeApply() const override { return static_cast<bool>(transposed); }

  /// y = alpha A x + beta y.
  void apply(const MultiVector &x, MultiVector &y, const Teuchos::ETransp mode, const double alpha,
             const double beta) const override
  {
    const LinearMap &product = mode == Teuchos::NO_TRANS ? forward : transposed;
    require(static_cast<bool>(product), "This operator has no transposed product.");
    require(x.getNumVectors() == y.getNumVectors(), "A product got ", x.getNumVectors(),
            " vectors and room for ", y.getNumVectors(), ".");
    if (beta != 0 || &x == &y) {
      MultiVector image(map, x.getNumVectors(), false);
      apply(x, image, mode, 1, 0);
      return y.update(alpha, image, beta);
    }
    for (std::size_t j = 0; j < x.getNumVectors(); ++j) {
      const auto src = x.getVector(j)->getLocalViewDevice(Tpetra::Access::ReadOnly);
      const auto dst = y.getVectorNonConst(j)->getLocalViewDevice(Tpetra::Access::ReadWrite);
      product(DeviceView<double *>(dst.data(), dst.extent(0)),
              DeviceView<const double *>(src.data(), src.extent(0)));
    }
    if (alpha != 1)
      y.scale(alpha);
  }

private:
  Teuchos::RCP<const Map> map;
  LinearMap forward, transposed;
};

void require_rows(const Map &map, const std::size_t n_rows)
{
  const std::size_t n_owned = map.getMaxLocalIndex() + 1;
  require(n_owned == n_rows, "The map has ", n_owned, " entries on this rank, but there are ",
          n_rows, " rows.");
}
} // namespace

Teuchos::RCP<const Map> make_map(const std::size_t n_owned, const MPI_Comm communicator)
{
  return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(), n_owned, 0,
                              Teuchos::rcp(new Teuchos::MpiComm<int>(communicator))));
}

Teuchos::RCP<MultiVector> view_vector(const Teuchos::RCP<const Map> &map,
                                      const DeviceView<double *> &values)
{
  require_rows(*map, values.size());
  return Teuchos::rcp(
      new MultiVector(map, MultiVector::dual_view_type::t_dev(values.data(), values.size(), 1)));
}

Teuchos::RCP<CrsMatrix> view_matrix(const Teuchos::RCP<const Map> &map,
                                    const SparseMatrix<double> &matrix)
{
  require_rows(*map, matrix.pattern.n_rows());
  using Local = CrsMatrix::local_matrix_device_type;
  // Tpetra's row starts are wider than ours.
  const Local::row_map_type::non_const_type starts("Landau::Trilinos::row_starts",
                                                   matrix.pattern.row_starts.size());
  Kokkos::deep_copy(starts, matrix.pattern.row_starts);
  const int n = matrix.pattern.n_rows();
  const Local local("Landau::Trilinos::matrix", n, n, matrix.values.size(), matrix.values, starts,
                    matrix.pattern.columns);
  return Teuchos::rcp(new CrsMatrix(local, map, map, map, map));
}

Teuchos::RCP<Operator> make_operator(const Teuchos::RCP<const Map> &map, LinearMap apply,
                                     LinearMap apply_transposed)
{
  return Teuchos::rcp(new WrappedOperator(map, std::move(apply), std::move(apply_transposed)));
}
} // namespace Landau::Trilinos
