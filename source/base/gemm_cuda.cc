// The members of Gemm that a CUDA build leaves to cuBLAS and cuSOLVER.

#include <landau/base/error.h>
#include <landau/base/gemm.h>
#include <landau/base/panels.h>

#if LANDAU_WITH_CUBLAS
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <map>

namespace Landau
{
namespace
{
/// 512 MiB. The room for joined matrices doubles up to this.
constexpr std::size_t max_joined_entries = 1 << 26;

void check(const cublasStatus_t status)
{
  require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS failed: ", cublasGetStatusString(status));
}

void check(const cusolverStatus_t status)
{
  require(status == CUSOLVER_STATUS_SUCCESS, "cuSOLVER failed with the status ", status, ".");
}

/// dst(j, i) = src(i, j) for the first @p n_rows rows and @p n_columns columns.
template <class T>
void transpose(const Rows<T> dst, const ConstVector src, const int n_rows, const int n_columns)
{
  for_each_index(
      "Landau::Gemm::transpose", n_rows * n_columns, KOKKOS_LAMBDA(const int k) {
        dst(k / n_rows, k % n_rows) = static_cast<T>(src(k % n_rows, k / n_rows));
      });
}

DeviceView<double *> make_identity(const int n)
{
  const auto entries = allocate<double *>("Landau::Gemm::identity", n * n);
  for_each_index(
      "Landau::Gemm::identity", n * n, KOKKOS_LAMBDA(const int k) { entries(k) = k / n == k % n; });
  return entries;
}
} // namespace

struct Gemm::Library
{
  Library() { check(cublasCreate(&handle)); }

  ~Library()
  {
    cublasDestroy(handle);
    if (solver != nullptr)
      cusolverDnDestroy(solver);
  }

  /// The handle, on the stream of our kernels.
  cublasHandle_t bound()
  {
    if (const cudaStream_t current = execution_space().cuda_stream(); current != stream)
      check(cublasSetStream(handle, stream = current));
    return handle;
  }

  /// The matrices side by side, stored by columns. They are kept while there is room.
  const double *join(const BlockRow &product)
  {
    std::vector<const double *> key;
    for (const DeviceMatrix<double> *matrix : product.matrices)
      key.push_back(matrix->entries.data());
    if (const auto found = joined.find(key); found != joined.end())
      return storage.reserve(0) + found->second.offset;
    const int stride = panel_stride(product.matrices[0]->n_rows);
    const std::size_t size = std::size_t{1} * product.depth() * stride;
    if (n_used + size > capacity) {
      joined.clear();
      capacity = std::max({capacity, size, std::min(2 * (n_used + size), max_joined_entries)});
      n_used = 0;
    }
    Joined &result = joined[key] = {std::exchange(n_used, n_used + size)};
    double *const entries = storage.reserve(capacity) + result.offset;
    Vector next = {entries, stride};
    for (const DeviceMatrix<double> *matrix : product.matrices) {
      transpose(std::exchange(next, next.from(matrix->n_columns)),
                {matrix->entries.data(), panel_stride(matrix->n_columns)}, matrix->n_rows,
                matrix->n_columns);
      result.parts.push_back(matrix->entries);
    }
    return entries;
  }

  struct Joined
  {
    std::size_t offset = 0;
    /// While they are held, no other matrix can get their addresses.
    std::vector<DeviceView<double *>> parts = {};
  };

  cublasHandle_t handle = nullptr;
  cudaStream_t stream = nullptr;
  cusolverDnHandle_t solver = nullptr;
  std::map<std::vector<const double *>, Joined> joined;
  Workspace<double> storage{"Landau::Gemm::joined"};
  std::size_t n_used = 0, capacity = 0;
};

Gemm::Gemm() : library(std::make_unique<Library>()) {}
Gemm::~Gemm() = default;

// A copy of the matrices is cheaper than a second pass over a wide result. cuBLAS stores by
// columns, so it is asked for the transposed product.
void Gemm::multiply(const Vector dst, const BlockRow &product, const Columns &columns,
                    const bool add)
{
  const DeviceMatrix<double> &first = *product.matrices[0];
  const bool is_joined = product.matrices.size() > 1;
  const double one = 1, keep = add ? 1 : 0;
  check(cublasDgemm(library->bound(), CUBLAS_OP_N, is_joined ? CUBLAS_OP_T : CUBLAS_OP_N,
                    columns.count, first.n_rows, product.depth(), &one, product.src.data,
                    product.src.stride, is_joined ? library->join(product) : first.entries.data(),
                    std::max(1, panel_stride(is_joined ? first.n_rows : first.n_columns)), &keep,
                    dst.data, dst.stride));
}

void Gemm::multiply_chunks(const FloatPointer *dst, const FloatPointer *matrices,
                           const FloatPointer *src, const int * /*n_columns*/, const int size,
                           const int n_chunks) const
{
  const float one = 1, zero = 0;
  check(cublasSgemmBatched(library->bound(), CUBLAS_OP_N, CUBLAS_OP_N, chunk_width, size, size,
                           &one, &src->address, chunk_width, &matrices->address, panel_stride(size),
                           &zero, &dst->address, chunk_width, n_chunks));
}

// cuSOLVER sees the transpose, and so solves with the transpose of that.
DeviceMatrix<float> Gemm::invert(const std::string &label, const HostMatrix matrix) const
{
  if (library->solver == nullptr)
    check(cusolverDnCreate(&library->solver));
  const cusolverDnHandle_t solver = library->solver;
  check(cusolverDnSetStream(solver, execution_space().cuda_stream()));

  const int n = matrix.n_rows();
  const auto factors = allocate<double *>("Landau::Gemm::factors", n * n);
  copy_to_device(factors.data(), &matrix(0, 0), factors.size());
  int work_size = 0;
  check(cusolverDnDgetrf_bufferSize(solver, n, n, factors.data(), n, &work_size));
  const auto work = allocate<double *>("Landau::Gemm::work", work_size);
  const auto pivots = allocate<int *>("Landau::Gemm::pivots", n + 1);
  const DeviceView<double *> columns = make_identity(n);
  int *const info = pivots.data() + n;
  check(cusolverDnDgetrf(solver, n, n, factors.data(), n, work.data(), pivots.data(), info));
  check(cusolverDnDgetrs(solver, CUBLAS_OP_T, n, n, factors.data(), n, pivots.data(),
                         columns.data(), n, info));

  DeviceMatrix<float> inverse;
  inverse.n_rows = inverse.n_columns = n;
  inverse.entries = allocate<float *>(label, n * panel_stride(n) + panel_padding);
  transpose<float>({inverse.entries.data(), panel_stride(n)}, {columns.data(), n}, n, n);
  return inverse;
}
} // namespace Landau
#endif
