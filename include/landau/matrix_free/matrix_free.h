#pragma once

#include <landau/base/error.h>
#include <landau/matrix_free/pack_loop.h>

#include <optional>

namespace Landau
{
/// The vectors of a space that one process holds whole. Portable::MatrixFree has the same members
/// for deal.II's distributed vectors.
template <class Number>
struct LocalVectors
{
  using VectorType = DeviceView<Number *>;

  void initialize(VectorType &vector) const
  {
    vector = VectorType("Landau::MatrixFree::vector", n_dofs);
  }

  /// The owned entries, followed by room for the ghosts if initialize() made the vector.
  Number *entries(const VectorType &vector) const
  {
    require(vector.extent_int(0) == n_dofs, "A vector has ", vector.size(),
            " entries, but the space has ", n_dofs, ". Use initialize_dof_vector().");
    return vector.data();
  }

  void set_zero(VectorType &vector) const { Kokkos::deep_copy(execution_space(), vector, 0); }

  /// Adds the ghost entries to their owners.
  void compress(VectorType &) const {}

  /// Calls work(src, dst, phases) for all phases, with the ghosts of src there when they are
  /// needed, and compresses dst.
  template <class Work>
  void exchange_around(const Work &work, const VectorType &src, VectorType &dst) const
  {
    work(entries(src), entries(dst), Phases());
  }

  int n_dofs = 0;
};

/// Stands for a functor that is not there.
struct Nothing
{
};

/// Applies functors to vectors on a mesh, with neighbouring cells as lanes.
///
/// A functor is called as functor(data, src, dst), with a `const Data *` or `const FaceData *`, and
/// works through FEEvaluation. One that holds several FEEvaluation objects says how many in
/// `static constexpr int n_evaluators`.
template <int dim, int degree, int n_q_points_1d = degree + 1, int fe_components = 1,
          class Number = double, class Vectors = LocalVectors<Number>>
class MatrixFree
{
public:
  static constexpr int dimension = dim;
  static constexpr int n_components = fe_components;
  using value_type = Number;
  using VectorType = typename Vectors::VectorType;
  using Data = CellPack<dim, degree, n_q_points_1d, n_components, Number>;
  using FaceData = CellPack<dim, degree, n_q_points_1d, n_components, Number, true>;

  void reinit(const SpaceTables &space) { reinit(space, {space.n_dofs}); }

  /// With Gauss points. Vectors hold the mesh's unknowns, and then its hanging nodes.
  void reinit(const MeshTables &mesh)
  {
    reinit(SpaceTables(mesh, n_components, gauss_rule(n_q_points_1d)));
  }

  void initialize_dof_vector(VectorType &vector) const { get().vectors.initialize(vector); }

  /// Runs @p functor on all cells. What it distributes is added to @p dst.
  template <class Functor>
  void cell_loop(const Functor &functor, const VectorType &src, VectorType &dst) const
  {
    loop(functor, Nothing(), src, dst);
  }

  /// The same for cells and for faces on the boundary. Either functor may be Nothing.
  template <class CellFunctor, class FaceFunctor, class Vector>
  void loop(const CellFunctor &on_cells, const FaceFunctor &on_faces, const Vector &src,
            Vector &dst) const
  {
    const State &state = get();
    require_distinct(src, dst);
    state.vectors.exchange_around(
        [&](const Number *from, Number *to, const Phases &phases) {
          run(state.cells, on_cells, from, to, phases);
          run(state.faces, on_faces, from, to, phases);
        },
        src, dst);
  }

  /// Calls functor(data, cell, q) for each point of each pack of cells, in a kernel.
  template <class Functor>
  void evaluate_coefficients(const Functor &functor) const
  {
    static_assert(std::is_invocable_v<const Functor &, const Data *, int, int>,
                  "This functor needs operator()(const Data *data, int cell, int q) const.");
    cells().run(AtEachPoint<Functor>{functor});
  }

  void copy_constrained_values(const VectorType &src, VectorType &dst) const
  {
    update_constrained_values(get().vectors.entries(dst), 0, get().vectors.entries(src), 0);
  }

  void set_constrained_values(const Number value, VectorType &dst) const
  {
    update_constrained_values(get().vectors.entries(dst), 0, nullptr, value);
  }

  /// dst = keep × dst + src + value in the owned constrained entries. @p src may be null.
  void update_constrained_values(Number *dst, const Number keep, const Number *src,
                                 const Number value) const
  {
    const int *dofs = get().constrained_dofs.data();

    for_each_index(
        "Landau::MatrixFree::update_constrained_values", get().constrained_dofs.extent_int(0),
        KOKKOS_LAMBDA(const int k) {
          Number &entry = dst[dofs[k]];
          entry = (keep != 0 ? keep * entry : 0) + (src ? src[dofs[k]] : 0) + value;
        });
  }

  template <class Vector>
  void require_distinct(const Vector &src, const Vector &dst) const
  {
    const Number *from = get().vectors.entries(src), *to = get().vectors.entries(dst);
    require(&src != &dst && (get().n_owned == 0 || from != to),
            "The source and the destination of a product must be different vectors.");
  }

  /// These make and tabulate PointValues.
  const PackLoop<Data> &cells() const { return get().cells; }
  const PackLoop<FaceData> &boundary() const { return get().faces; }

  /// In bytes of device memory.
  std::size_t memory_consumption() const
  {
    return cells().storage.memory_consumption() + boundary().storage.memory_consumption() +
           sizeof(int) * (get().constrained_dofs.size() + get().labels.size());
  }

  /// What reinit() builds, for operators that work on the entries of vectors.
  struct State
  {
    Vectors vectors;
    PackLoop<Data> cells;
    PackLoop<FaceData> faces;
    int n_owned, n_dofs;
    /// Only the owned ones.
    DeviceView<int *> constrained_dofs;
    /// As in SpaceTables.
    DeviceView<int *> labels;
  };

  const State &get() const
  {
    require(state.has_value(), "The MatrixFree is empty. Call reinit() first.");
    return *state;
  }

  template <class Functor>
  struct AtEachPoint
  {
    LANDAU_INLINE void operator()(const Data *data, const Number *, Number *) const
    {
      data->for_each_quad_point([&](const int q) { functor(data, data->cell_index, q); });
    }

    Functor functor;
  };

protected:
  void reinit(const SpaceTables &space, const Vectors &vectors)
  {
    require(space.dim == dim && space.degree == degree && space.n_components == n_components &&
                std::ssize(space.rule.points) == n_q_points_1d,
            "This MatrixFree is for dimension ", dim, ", degree ", degree, ", ", n_q_points_1d,
            " points and ", n_components, " components, but the space has ", space.dim, ", ",
            space.degree, ", ", space.rule.points.size(), " and ", space.n_components, ".");
    std::vector<int> constrained = space.constrained_dofs;
    std::erase_if(constrained, [&](const int dof) { return dof >= space.n_owned; });
    state = State{vectors,
                  {space, space.cells},
                  {space, space.faces},
                  space.n_owned,
                  space.n_dofs,
                  to_device("Landau::MatrixFree::constrained_dofs", constrained),
                  to_device("Landau::MatrixFree::labels", space.labels)};
  }

private:
  template <class Pack, class Functor>
  static void run(const PackLoop<Pack> &packs, const Functor &functor, const Number *src,
                  Number *dst, const Phases &phases)
  {
    if constexpr (!std::is_same_v<Functor, Nothing>) {
      static_assert(std::is_invocable_v<const Functor &, const Pack *, const Number *, Number *>,
                    "A cell or face functor needs operator()(const Data *data, const Number *src, "
                    "Number *dst) const, with MatrixFree::Data or MatrixFree::FaceData.");
      packs.run(functor, src, dst, phases);
    }
  }

  std::optional<State> state;
};
} // namespace Landau
