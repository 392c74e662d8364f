#pragma once

#include <landau/matrix_free/batch_matrix_free.h>
#include <landau/matrix_free/point_functor.h>
#include <landau/physics/weak_forms.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
template <int dim, int degree>
class CellKernelsOfDegree : public CellKernels
{
public:
  CellKernelsOfDegree(const Discretization &discretization, const int mesh)
      : n_rows(discretization.meshes[mesh].mesh.n_dofs),
        n_cells(discretization.meshes[mesh].mesh.n_cells()),
        matrix_free(discretization.meshes[mesh].mesh),
        species(to_device("Landau::CellKernels::species", discretization.species_on_mesh[mesh])),
        inverse_mass(to_device("Landau::CellKernels::inverse_mass",
                               [&] {
                                 const Blocks &blocks = discretization.blocks;
                                 auto values = to_host(
                                     DeviceView<const double *>(blocks.row_weights, blocks.n_rows));
                                 for (double &value : values)
                                   value = 1 / value;
                                 return values;
                               }())),
        mesh_data{matrix_free.get_data<dim, degree>(), discretization.data.species, species.data()},
        velocities(discretization.data.velocities)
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

  void compute_diagonal(const FrozenCoefficients &coefficients, const int n_vertices) const override
  {
    Workspace<double> none("Landau::CellKernels::work");
    const Systems blocks = systems({coefficients, {n_vertices}});
    for_each_team<PackTeam>("Landau::CellKernels::compute_diagonal", blocks.shape(), none,
                            Diagonal{blocks});
  }

  void multiply(BatchSolver &solver, const BlockVectors &vectors) const override
  {
    solver.multiply(systems(vectors), vectors.dst, vectors.src);
  }

  void solve(BatchSolver &solver, const BlockVectors &vectors) const override
  {
    solver.solve(systems(vectors), vectors.dst, vectors.src);
  }

  void assemble(const BlockVectors &vectors, const SparsityPattern &pattern,
                const int *first_entries, Workspace<double> &work) const override
  {
    const Assemble kernel = {systems(vectors), pattern, first_entries, vectors.dst.data()};
    WorkShape shape = kernel.blocks.shape();
    shape.n_vectors = 1;
    shape.n_rows = pattern.columns.extent_int(0);
    for_each_team<PackTeam>("Landau::CellKernels::assemble", shape, work, kernel);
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
      loop(team, Product<Functor>{functor}, src, dst);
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

  /// The blocks as BatchSolver wants them, with a task for each set of species that share packs.
  struct Systems
  {
    using Team = PackTeam;
    static constexpr int max_threads = 128;

    WorkShape shape() const
    {
      const int n_sharing = coefficients.species_per_pack();
      return {round_up(address.n_vertices, pack_width) / pack_width,
              round_up(n_species, n_sharing) / n_sharing, 0, n_rows, n_workers};
    }

    std::size_t vector_size() const { return n_entries; }
    LANDAU_INLINE int size(const Team &) const { return n_rows; }

    /// A species, counted among those of the mesh, at a column of the tile.
    struct Block
    {
      int species, column;
    };

    LANDAU_INLINE Block block(const Team &team, const int lane) const
    {
      const int width = coefficients.lanes_per_species,
                place = (team.vertex + lane) % pack_width / width;
      return {team.task * coefficients.species_per_pack() + place,
              team.vertex + lane - place * width};
    }

    /// Of the species in whose rows the coefficients are.
    LANDAU_INLINE const SpeciesLayout &layout(const Team &team) const
    {
      return mesh.layouts[mesh.species[team.task * coefficients.species_per_pack()]];
    }

    LANDAU_INLINE int system(const Team &team, const int lane) const
    {
      const auto [k, column] = block(team, lane);
      return k < n_species && column < address.n_vertices ? k * address.n_vertices + column : -1;
    }

    LANDAU_INLINE std::ptrdiff_t position(const Team &team, const int lane, const int row) const
    {
      const auto [k, column] = block(team, lane);
      return address(mesh.layouts[mesh.species[k]].first_row + row, column);
    }

    /// Residuals are weak forms.
    LANDAU_INLINE const double *weights(const Team &team) const
    {
      return inverse_mass + layout(team).first_row;
    }

    template <bool transpose = false>
    LANDAU_INLINE FrozenForm<dim, transpose> form(const Team &team) const
    {
      return {{}, {coefficients.points(team.vertex, layout(team)).data, pack_width}};
    }

    /// One copy serves all methods. A CPU's work vectors have a constant stride, which spares it
    /// much arithmetic.
    KOKKOS_FUNCTION __attribute__((noinline)) void vmult(const Team team, const Lanes<double> dst,
                                                         const Lanes<double> src) const
    {
      mesh.apply(team, {dst.data, team.width}, {}, form(team), Lanes<double>{src.data, team.width});
    }

    KOKKOS_FUNCTION __attribute__((noinline)) void Tvmult(const Team team, const Lanes<double> dst,
                                                          const Lanes<double> src) const
    {
      mesh.apply(team, dst, {}, form<true>(team), src);
    }

    /// Only the diagonal is known.
    LANDAU_INLINE Pack entry(const Team &team, const int row, const int column) const
    {
      return row == column ? coefficients.diagonal(team.vertex, layout(team))[row] : Pack{};
    }

    MeshData mesh;
    FrozenCoefficients coefficients;
    TileAddress address;
    const double *inverse_mass;
    int n_systems, n_species, n_rows;
    /// One for each cell of a colour.
    int n_workers;
    std::size_t n_entries;
  };

  /// Calls collector(row, column, value) for each contribution to a block. Cells of one colour run
  /// together, so the order of sums is fixed.
  template <class Collector>
  LANDAU_INLINE static void collect(const PackTeam &team, const Systems &blocks,
                                    const Collector &collector)
  {
    const Lanes<double> unused = {};
    blocks.mesh.loop(
        team,
        MatrixEntries<FrozenForm<dim, false>, const Collector &>{blocks.form(team), collector},
        unused, unused);
  }

  struct Diagonal
  {
    LANDAU_INLINE void operator()(const PackTeam &team, const TeamWork &) const
    {
      const Lanes<double> diagonal = blocks.coefficients.diagonal(team.vertex, blocks.layout(team));
      team.for_each(0, blocks.n_rows, [&](const int i) { diagonal.set(i, Pack{}); });
      collect(team, blocks, [&](const int row, const int column, const Pack value) {
        if (row == column)
          diagonal.add(row, value);
      });
    }

    Systems blocks;
  };

  struct Assemble
  {
    LANDAU_INLINE void operator()(const PackTeam &team, const TeamWork &work) const
    {
      const Lanes<double> sums = work[0];
      const int n_entries = pattern.columns.extent_int(0);
      team.for_each(0, n_entries, [&](const int k) { sums.set(k, Pack{}); });
      collect(team, blocks, [&](const int row, const int column, const Pack value) {
        sums.add(pattern.find(row, column), value);
      });
      for (int lane = 0; lane < lane_width; ++lane)
        if (blocks.system(team, lane) >= 0) {
          const auto [species, column] = blocks.block(team, lane);
          double *own =
              values + blocks.address(first_entries[blocks.mesh.species[species]], column);
          team.for_each(0, n_entries, [&](const int k) { own[k] = sums.address(k)[lane]; });
        }
    }

    Systems blocks;
    SparsityPattern pattern;
    const int *first_entries;
    double *values;
  };

private:
  Systems systems(const BlockVectors &vectors) const
  {
    const int n_species = species.extent_int(0);
    return {mesh_data,
            vectors.coefficients,
            vectors.address,
            inverse_mass.data(),
            n_species * vectors.address.n_vertices,
            n_species,
            n_rows,
            n_cells / mesh_data.loop.n_colours,
            vectors.dst.size()};
  }

  template <class Kernel>
  void launch(const char *label, const Columns &columns, const Kernel &kernel) const
  {
    // A cell's values and gradients need all the registers that a thread can have. Workers wait
    // for each other after each colour, so there are no more than a GPU needs.
    const int n_teams = columns.count / pack_width * species.extent_int(0);
    for_each_pack<4, 2>(label, columns, species.extent_int(0), kernel,
                        std::clamp(n_resident_warps() / std::max(n_teams, 1), 1, 4));
  }

  int n_rows, n_cells;
  BatchMatrixFree matrix_free;
  DeviceView<int *> species;
  DeviceView<double *> inverse_mass;
  MeshData mesh_data;
  const Velocity *velocities;
};

template <int dim, int degree>
std::unique_ptr<CellKernels> make_cell_kernels(const Discretization &discretization, const int mesh)
{
  return std::make_unique<CellKernelsOfDegree<dim, degree>>(discretization, mesh);
}
} // namespace Landau
