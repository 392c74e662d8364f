#pragma once

#include <landau/physics/cell_lane_blocks.h>
#include <landau/physics/vertex_lane_blocks.h>

namespace Landau
{
template <int dim, int degree>
class CellKernelsOfDegree : public CellKernels
{
public:
  CellKernelsOfDegree(const Discretization &discretization, const int mesh)
      : discretization(discretization), mesh(mesh), matrix_free(discretization.meshes[mesh].mesh),
        species(to_device("Landau::CellKernels::species", discretization.species_on_mesh[mesh])),
        mesh_data{matrix_free.get_data<dim, degree>(), discretization.data.species, species.data()},
        velocities(discretization.data.velocities),
        vertex_lanes(discretization, mesh, mesh_data.loop)
  {
  }

  void apply(const Vector dst, const ScaledVector &start, const WeakForm &form,
             const ConstVector src, const Columns &columns) const override
  {
    if (form.coefficients.integrals && !form.coefficients.pointwise)
      launch("Landau::CellKernels::apply", columns, Apply<false>{mesh_data, dst, start, form, src});
    else
      launch("Landau::CellKernels::apply_general", columns,
             Apply<true>{mesh_data, dst, start, form, src});
  }

  void apply_balance(const Vector dst, const WeakForm &form, const ConstVector maxwellians,
                     const ConstVector thermal, const Columns &columns) const override
  {
    launch("Landau::CellKernels::apply_balance", columns,
           Balance{mesh_data, dst, form, maxwellians, thermal, velocities});
  }

  const BlockKernels &blocks(const int n_vertices) const override
  {
    if constexpr (!on_gpu)
      if (n_vertices * species.extent_int(0) <= CellLaneBlocks::max_systems) {
        if (!cell_lanes)
          cell_lanes = std::make_unique<CellLaneBlocksOfDegree<dim, degree>>(discretization, mesh);
        return *cell_lanes;
      }
    return vertex_lanes;
  }

  struct MeshData
  {
    /// dst = start + functor × src, on vectors of one species.
    template <class Team, class Functor, class Source>
    LANDAU_INLINE void apply(const Team &team, const Lanes<double> &dst, const ScaledVector &start,
                             const Functor &functor, const Source &src) const
    {
      const int n_rows = layout(team).n_rows;
      if (start.values) {
        const Lanes<const double> values = block(team, start.values);
        team.template fill<24>(dst, n_rows, [&](const int i) { return start.factor * values[i]; });
      } else
        team.for_each(0, n_rows, [&](const int i) { dst.set(i, Pack{}); });
      loop.add_product(team, Product<Functor>{functor}, src, dst);
    }

    template <class Team, class T>
    LANDAU_INLINE Lanes<T> block(const Team &team, const Rows<T> &rows) const
    {
      return team.lanes(rows).from(layout(team).first_row);
    }

    template <class Team>
    LANDAU_INLINE const SpeciesLayout &layout(const Team &team) const
    {
      return layouts[species[team.task]];
    }

    BatchCellLoop<dim, degree> loop;
    const SpeciesLayout *layouts;
    const int *species;
  };

  template <bool is_general>
  struct Apply
  {
    LANDAU_INLINE void operator()(const PackTeam &team) const
    {
      const KineticForm<dim, is_general> functor(team, form, mesh.layout(team),
                                                 mesh.species[team.task]);
      mesh.apply(team, mesh.block(team, dst), start, functor, mesh.block(team, src));
    }

    MeshData mesh;
    Vector dst;
    ScaledVector start;
    WeakForm form;
    ConstVector src;
  };

  struct Balance
  {
    LANDAU_INLINE void operator()(const PackTeam &team) const
    {
      const int a = mesh.species[team.task];
      const Lanes<const double> state = team.lanes(thermal).from(Thermal::n_rows * a);
      const Pack step = form.step_factor * team.lanes(form.step)[0];
      const BalanceForm<dim> functor = {
          {team, form.coefficients, mesh.layout(team), a, step},
          make_tensor<dim>([&](const int d) { return state[Thermal::drift + axis_of(dim, d)]; }),
          1 / state[Thermal::parallel_variance],
          velocities + mesh.layout(team).first_point};
      mesh.apply(team, mesh.block(team, dst), {}, functor, mesh.block(team, maxwellians));
    }

    MeshData mesh;
    Vector dst;
    WeakForm form;
    ConstVector maxwellians, thermal;
    const Velocity *velocities;
  };

private:
  template <class Kernel>
  void launch(const char *label, const Columns &columns, const Kernel &kernel) const
  {
    // A cell's values and gradients need all the registers that a thread can have. Workers wait
    // for each other, so there are no more than a GPU needs.
    const int n_teams = columns.count / pack_width * species.extent_int(0);
    for_each_pack<4, 2>(label, columns, species.extent_int(0), kernel,
                        std::clamp(n_resident_warps() / std::max(n_teams, 1), 1, 4));
  }

  const Discretization &discretization;
  int mesh;
  BatchMatrixFree matrix_free;
  DeviceView<int *> species;
  MeshData mesh_data;
  const Velocity *velocities;
  VertexLaneBlocks<dim, degree> vertex_lanes;
  mutable std::unique_ptr<BlockKernels> cell_lanes;
};

template <int dim, int degree>
std::unique_ptr<CellKernels> make_cell_kernels(const Discretization &discretization, const int mesh)
{
  return std::make_unique<CellKernelsOfDegree<dim, degree>>(discretization, mesh);
}
} // namespace Landau
