#pragma once

#include <landau/matrix_free/batch_matrix_free.h>
#include <landau/matrix_free/point_functor.h>
#include <landau/physics/weak_forms.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
/// The species blocks of a mesh with vertices as lanes, and species too if vertices are few.
template <int dim, int degree>
class VertexLaneBlocks : public BlockKernels
{
public:
  VertexLaneBlocks(const Discretization &discretization, const int mesh,
                   const BatchCellLoop<dim, degree> &loop)
      : loop(loop), layouts(to_device("Landau::VertexLaneBlocks::layouts",
                                      layouts_on_mesh(discretization, mesh))),
        species(
            to_device("Landau::VertexLaneBlocks::species", discretization.species_on_mesh[mesh])),
        weights(
            to_device("Landau::VertexLaneBlocks::weights", residual_weights(discretization, mesh)))
  {
  }

  void compute_diagonal(const FrozenCoefficients &coefficients, const int n_vertices) const override
  {
    Workspace<double> none("Landau::VertexLaneBlocks::work");
    const Systems blocks = systems({coefficients, {n_vertices}});
    for_each_team<PackTeam>("Landau::VertexLaneBlocks::compute_diagonal", blocks.shape(), none,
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
    const Assemble kernel = {systems(vectors), pattern, species.data(), first_entries,
                             vectors.dst.data()};
    WorkShape shape = kernel.blocks.shape();
    shape.n_vectors = 1;
    shape.n_rows = pattern.columns.extent_int(0);
    for_each_team<PackTeam>("Landau::VertexLaneBlocks::assemble", shape, work, kernel);
  }

  /// The blocks as BatchSolver wants them, with a task for each set of species that share packs.
  struct Systems
  {
    using Team = PackTeam;
    static constexpr int max_threads = 128;

    WorkShape shape() const
    {
      const int n_sharing = coefficients.species_per_pack();
      return {round_up(address.n_vertices, pack_width) / pack_width,
              round_up(n_species, n_sharing) / n_sharing, 0, n_rows, loop.n_cells};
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
      return layouts[team.task * coefficients.species_per_pack()];
    }

    LANDAU_INLINE int system(const Team &team, const int lane) const
    {
      const auto [k, column] = block(team, lane);
      return k < n_species && column < address.n_vertices ? k * address.n_vertices + column : -1;
    }

    LANDAU_INLINE std::ptrdiff_t position(const Team &team, const int lane, const int row) const
    {
      const auto [k, column] = block(team, lane);
      return address(layouts[k].first_row + row, column);
    }

    LANDAU_INLINE const double *weights(const Team &) const { return row_weights; }

    template <bool transpose>
    LANDAU_INLINE void apply(const Team &team, const Lanes<double> dst,
                             const Lanes<double> src) const
    {
      team.for_each(0, n_rows, [&](const int i) { dst.set(i, Pack{}); });
      loop.add_product(team, Product<FrozenForm<dim, transpose>>{form<transpose>(team)}, src, dst);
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
      apply<false>(team, {dst.data, team.width}, {src.data, team.width});
    }

    KOKKOS_FUNCTION __attribute__((noinline)) void Tvmult(const Team team, const Lanes<double> dst,
                                                          const Lanes<double> src) const
    {
      apply<true>(team, dst, src);
    }

    /// Only the diagonal is known.
    LANDAU_INLINE Pack entry(const Team &team, const int row, const int column) const
    {
      return row == column ? coefficients.diagonal(team.vertex, layout(team))[row] : Pack{};
    }

    BatchCellLoop<dim, degree> loop;
    const SpeciesLayout *layouts;
    FrozenCoefficients coefficients;
    TileAddress address;
    const double *row_weights;
    int n_systems, n_species, n_rows;
    std::size_t n_entries;
  };

  /// Calls collector(row, column, value) for each contribution to a block. Cells of one colour run
  /// together, so the order of sums is fixed.
  template <class Collector>
  LANDAU_INLINE static void collect(const PackTeam &team, const Systems &blocks,
                                    const Collector &collector)
  {
    const Lanes<double> unused = {};
    blocks.loop(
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
          const auto [k, column] = blocks.block(team, lane);
          double *own = values + blocks.address(first_entries[species[k]], column);
          team.for_each(0, n_entries, [&](const int i) { own[i] = sums.address(i)[lane]; });
        }
    }

    Systems blocks;
    SparsityPattern pattern;
    const int *species, *first_entries;
    double *values;
  };

private:
  Systems systems(const BlockVectors &vectors) const
  {
    const int n_species = species.extent_int(0);
    return {loop,
            layouts.data(),
            vectors.coefficients,
            vectors.address,
            weights.data(),
            n_species * vectors.address.n_vertices,
            n_species,
            weights.extent_int(0),
            vectors.dst.size()};
  }

  BatchCellLoop<dim, degree> loop;
  DeviceView<SpeciesLayout *> layouts;
  DeviceView<int *> species;
  DeviceView<double *> weights;
};
} // namespace Landau
