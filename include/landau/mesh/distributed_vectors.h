#pragma once

#include <landau/base/error.h>
#include <landau/matrix_free/pack_storage.h>

#include <deal.II/lac/la_parallel_vector.h>

namespace Landau
{
/// The counterpart of LocalVectors for deal.II's distributed vectors.
///
/// It also takes vectors with other ghosts, and views of just the owned entries, such as Tpetra's.
/// Of those it copies only the border: the entries near other ranks.
template <class Number, class DealIISpace>
class DistributedVectors
{
  static_assert(std::is_same_v<DealIISpace, dealii::MemorySpace::Host> != on_gpu,
                "Vectors must be where Kokkos runs: dealii::MemorySpace::Host in a CPU build, and "
                "deal.II's device space in a GPU build.");

public:
  using VectorType = dealii::LinearAlgebra::distributed::Vector<Number, DealIISpace>;
  using View = DeviceView<Number *>;

  /// @p border has the owned entries that other ranks read, and those of the cells that read
  /// ghosts.
  DistributedVectors(std::shared_ptr<const dealii::Utilities::MPI::Partitioner> partitioner,
                     const std::vector<int> &border)
      : partitioner(std::move(partitioner)),
        border(to_device("Landau::DistributedVectors::border", border))
  {
  }

  void initialize(VectorType &vector) const { vector.reinit(partitioner); }

  Number *entries(const VectorType &vector) const
  {
    return entries(View(vector.get_values(), vector.locally_owned_size()));
  }

  Number *entries(const View &vector) const
  {
    require(vector.size() == partitioner->locally_owned_size(), "A vector owns ", vector.size(),
            " entries, but the space owns ", partitioner->locally_owned_size(),
            ". Use initialize_dof_vector().");
    return vector.data();
  }

  void set_zero(VectorType &vector) const { vector = 0; }
  void set_zero(View &vector) const { Kokkos::deep_copy(execution_space(), vector, 0); }

  void compress(VectorType &vector) const
  {
    Kokkos::fence();
    vector.compress(dealii::VectorOperation::add);
  }

  template <class Work>
  void exchange_around(const Work &work, const VectorType &src, VectorType &dst) const
  {
    dst.zero_out_ghost_values();
    // All ranks decide alike.
    if (partitioner->n_mpi_processes() > 1 && src.get_partitioner() == partitioner &&
        dst.get_partitioner() == partitioner)
      overlap(work, entries(src), entries(dst), src, dst);
    else
      exchange_border(work, entries(src), entries(dst));
  }

  template <class Work>
  void exchange_around(const Work &work, const View &src, View &dst) const
  {
    exchange_border(work, entries(src), entries(dst));
  }

  /// to = from, or to += from and from = 0, on the border. Public for CUDA.
  void move_border(Number *to, Number *from, const bool add) const
  {
    const int *dofs = border.data();
    for_each_index(
        "Landau::DistributedVectors::move_border", border.extent_int(0),
        KOKKOS_LAMBDA(const int k) {
          const int i = dofs[k];
          to[i] = add ? to[i] + from[i] : from[i];
          if (add)
            from[i] = 0;
        });
  }

  std::shared_ptr<const dealii::Utilities::MPI::Partitioner> partitioner;

private:
  template <class Work>
  void exchange_border(const Work &work, Number *src, Number *dst) const
  {
    if (partitioner->n_mpi_processes() == 1)
      return work(src, dst, Phases());
    for (VectorType &vector : *ghosted)
      if (vector.get_partitioner() != partitioner)
        initialize(vector);
    auto &[ghosted_src, ghosted_dst] = *ghosted;
    move_border(entries(ghosted_src), src, false);
    overlap(work, src, dst, ghosted_src, ghosted_dst);
    move_border(dst, entries(ghosted_dst), true);
  }

  /// Inner cells work on @p src and @p dst, and the others on the ghosted vectors.
  template <class Work>
  void overlap(const Work &work, const Number *src, Number *dst, const VectorType &ghosted_src,
               VectorType &ghosted_dst) const
  {
    const auto run = [&](const Number *from, Number *to, const int phase) {
      work(from, to, Phases{phase, phase + 1});
      Kokkos::fence();
    };
    const bool had_ghosts = ghosted_src.has_ghost_elements();
    Kokkos::fence();
    ghosted_src.update_ghost_values_start();
    run(src, dst, Phases::with_ghosts - 1);
    ghosted_src.update_ghost_values_finish();
    run(entries(ghosted_src), entries(ghosted_dst), Phases::with_ghosts);
    ghosted_dst.compress_start(0, dealii::VectorOperation::add);
    run(src, dst, Phases::with_ghosts + 1);
    ghosted_dst.compress_finish(dealii::VectorOperation::add);
    if (!had_ghosts)
      ghosted_src.zero_out_ghost_values();
  }

  DeviceView<int *> border;
  std::shared_ptr<std::array<VectorType, 2>> ghosted =
      std::make_shared<std::array<VectorType, 2>>();
};
} // namespace Landau
