// step-7: a transport code of our own, in one space and two velocity dimensions, calls Landau.
// doc/intro.dox explains the method, and doc/results.dox shows the output.

#include <landau/base/error.h>
#include <landau/mesh/velocity_grids.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/host_transfer.h>

#include <deal.II/base/mpi.h>

#include <format>
#include <iostream>

namespace Step7
{
using namespace Landau;
using namespace Landau::Constants;

constexpr double mass = 3.3435837724e-27, density = 1e20, temperature = 100, field = 2;
constexpr double length = 20;
constexpr int n_cells = 24;

// Deuterium along a closed field line, on our own grid in (v_∥, μ). Each rank has a stretch of
// cells.
class Transport
{
public:
  Transport()
  {
    require(n_cells % n_ranks == 0, "The number of ranks must divide ", n_cells, ".");
    for (int i = 0; i < n_local; ++i) {
      const double variance = speed * speed * (1 + 0.15 * wave(i));
      for (int k = 0; k < size; ++k)
        cell(i + 1)[k] = density * std::exp(-energy(k) / (mass * variance)) /
                         std::pow(2 * pi * variance, 1.5) * speed * speed / variance;
    }
  }

  // Upwind differences, with a ghost cell at each end.
  void stream()
  {
    const int left = (rank + n_ranks - 1) % n_ranks, right = (rank + 1) % n_ranks;
    MPI_Sendrecv(cell(1).data(), size, MPI_DOUBLE, left, 0, cell(n_local + 1).data(), size,
                 MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(cell(n_local).data(), size, MPI_DOUBLE, right, 0, cell(0).data(), size, MPI_DOUBLE,
                 left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    const std::vector<double> old = f;
    for (int k = size; k < (n_local + 1) * size; ++k) {
      const double courant = v_parallel(k % size) * step * n_cells / length;
      f[k] += std::abs(courant) * (old[courant > 0 ? k - size : k + size] - old[k]);
    }
  }

  // To Landau's nodes, a step there, and the change back.
  void collide(Collider &collider, HostTransfer &transfer)
  {
    const std::size_t n = collider.plasma().n_unknowns();
    std::vector<double> before(n_local * n);
    for (int i = 0; i < n_local; ++i)
      transfer.from_grid(std::span(before).subspan(i * n, n), cell(i + 1), grid);

    std::vector<double> after = before;
    for (const Collider::Outcome outcome : collider.advance({n_local, after.data()}, step))
      require(outcome == Collider::Outcome::advanced, "A cell has failed to collide.");

    std::ranges::transform(after, before, after.begin(), std::minus());
    for (int i = 0; i < n_local; ++i)
      transfer.add_to_grid(cell(i + 1), std::span(after).subspan(i * n, n), grid);
  }

  // The sum of weight(cell, velocity) × f over all ranks.
  template <class Weight>
  double sum(const Weight &weight) const
  {
    double local = 0;
    for (int k = 0; k < n_local * size; ++k)
      local += weight(k / size, k % size) * f[size + k];
    return dealii::Utilities::MPI::sum(local, MPI_COMM_WORLD);
  }

  double total_energy() const
  {
    return sum([&](int, const int k) { return energy(k); });
  }

  // The relative amplitude of the temperature's wave.
  double amplitude() const
  {
    return 2 * sum([&](const int i, const int k) { return wave(i) * energy(k); }) / total_energy() -
           2 * sum([&](const int i, int) { return wave(i); }) / sum([](int, int) { return 1.; });
  }

  const double speed = std::sqrt(temperature * electron_volt / mass);
  const UniformGrid grid = {44, 48, 5.5 * speed, mass *std::pow(5 * speed, 2) / (2 * field), field};
  const double step = length / n_cells / grid.parallel_extent;
  const int rank = dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD);

private:
  std::span<double> cell(const int i) { return std::span(f).subspan(i * size, size); }
  double wave(const int i) const { return std::cos(2 * pi * (rank * n_local + i) / n_cells); }
  double v_parallel(const int k) const
  {
    return ((2 * (k % grid.n_parallel) + 1.) / grid.n_parallel - 1) * grid.parallel_extent;
  }

  double energy(const int k) const
  {
    const int row = k / grid.n_parallel;
    return mass * std::pow(v_parallel(k), 2) / 2 +
           field * grid.across_extent * (row + 0.5) / grid.n_across;
  }

  const int n_ranks = dealii::Utilities::MPI::n_mpi_processes(MPI_COMM_WORLD);
  const int n_local = n_cells / n_ranks, size = grid.n_parallel * grid.n_across;
  std::vector<double> f = std::vector<double>((n_local + 2) * size);
};

void run()
{
  // The case describes a typical cell. Its end time is not used.
  const Settings settings = {.species = {{{"D", density, temperature, temperature}, mass, 1}},
                             .time = {.end = 1}};
  Collider collider(make_case(settings, [](auto) { return make_default_mesh(3); }));
  HostTransfer transfer(collider, 0);

  Transport free, colliding;
  const double energy = colliding.total_energy();
  for (int n = 0; n <= 60; ++n) {
    const double without = free.amplitude(), with = colliding.amplitude(),
                 drift = colliding.total_energy() / energy - 1;
    if (n % 10 == 0 && free.rank == 0)
      std::cout << std::format(
          "t = {:.1e} s: amplitude {:.4f} without collisions, {:.4f} with; energy {:+.0e}\n",
          n * free.step, without, with, drift);
    require(std::abs(drift) < 1e-12, "Energy is not conserved.");
    require(n != 30 || with > without, "Collisions must hold the heat back.");
    free.stream();
    colliding.stream();
    colliding.collide(collider, transfer);
  }
}
} // namespace Step7

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const Landau::KokkosGuard kokkos(argc, argv);
  Step7::run();
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
