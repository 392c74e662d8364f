// Ginkgo's batched BiCGStab with Jacobi, on the systems of bench-block_solves.
//
//   ginkgo_blocks SYSTEMS.h5 [cuda]

#include "read_dataset.h"

#include <ginkgo/core/log/batch_logger.hpp>
#include <ginkgo/core/matrix/batch_csr.hpp>
#include <ginkgo/core/preconditioner/batch_jacobi.hpp>
#include <ginkgo/core/solver/batch_bicgstab.hpp>

#include <cstdio>

int main(int argc, char **argv)
{
  namespace batch = gko::batch;
  const Systems s = read_systems(argv[1]);
  const auto host = gko::ReferenceExecutor::create();
  std::shared_ptr<gko::Executor> device = host;
  if (argc > 2)
    device = gko::CudaExecutor::create(0, host);
  const auto copy = [&](auto *data, const std::size_t size) {
    return gko::array<std::remove_pointer_t<decltype(data)>>(device, data, data + size);
  };

  const gko::size_type n = s.n_rows, count = s.n_systems;
  const auto A = gko::share(batch::matrix::Csr<double>::create(
      device, gko::batch_dim<2>(count, {n, n}), copy(s.values, count * s.n_entries),
      copy(s.columns, s.n_entries), copy(s.row_starts, n + 1)));
  const auto b = batch::MultiVector<double>::create(device, gko::batch_dim<2>(count, {n, 1}),
                                                    copy(s.rhs, count * n));
  const auto x = b->clone();
  const auto solver =
      batch::solver::Bicgstab<double>::build()
          .with_max_iterations(1000)
          .with_tolerance(1e-10)
          .with_tolerance_type(batch::stop::tolerance_type::relative)
          .with_preconditioner(
              batch::preconditioner::Jacobi<double>::build().with_max_block_size(1U))
          .on(device)
          ->generate(A);

  double best = 1e300;
  for (int run = 0; run < 6; ++run) {
    x->fill(0);
    device->synchronize();
    const double start = now();
    solver->apply(b, x);
    device->synchronize();
    best = std::min(best, now() - start);
  }
  const auto logger = gko::share(batch::log::BatchConvergence<double>::create());
  solver->add_logger(logger);
  x->fill(0);
  solver->apply(b, x);
  const gko::array<int> counts(host, logger->get_num_iterations());
  double iterations = 0;
  for (gko::size_type k = 0; k < count; ++k)
    iterations += counts.get_const_data()[k];
  std::printf("{\"stored\":%.0f,\"iterations\":%g}\n", count / best, iterations / count);
}
