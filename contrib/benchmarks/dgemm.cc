// The vendor's DGEMM on a large square product: the limit for the collision tables.

#include "harness.h"

#include <support/random.h>

#if LANDAU_WITH_CUBLAS
#include <cublas_v2.h>
#else
extern "C" void dgemm_(const char *, const char *, const int *m, const int *n, const int *k,
                       const double *alpha, const double *a, const int *lda, const double *b,
                       const int *ldb, const double *beta, double *c, const int *ldc);
#endif

namespace Landau::Benchmarks
{
namespace
{
Json measure(const Json &options)
{
  const int n = options["size"];
  const auto storage = to_device("Landau::benchmark", Testing::random_values(3 * n * n, 1));
  double *a = storage.data(), *b = a + n * n, *c = b + n * n;
  const double one = 1, zero = 0;
#if LANDAU_WITH_CUBLAS
  cublasHandle_t handle;
  cublasCreate(&handle);
  const double seconds = median_seconds([&] {
    cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
  });
  cublasDestroy(handle);
#else
  const double seconds =
      median_seconds([&] { dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &zero, c, &n); });
#endif
  return {{"gflops", 2e-9 * n * n * n / seconds}};
}
} // namespace
} // namespace Landau::Benchmarks

int main(int argc, char **argv)
{
  return Landau::Benchmarks::run(argc, argv, {{"size", Landau::on_gpu ? 4096 : 1536}},
                                 Landau::Benchmarks::measure);
}
