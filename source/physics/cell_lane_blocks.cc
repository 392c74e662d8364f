#include <landau/physics/cell_lane_blocks.h>
#include <landau/solvers/batch_solver.h>

namespace Landau
{
namespace
{
PackStorage<double> pack_cells(const MeshTables &mesh)
{
  const SpaceTables space(mesh, 1, gauss_rule(mesh.degree + 1));
  return {space, space.cells, {.n_lanes = lane_width, .is_tuned = true}};
}
} // namespace

/// The blocks as BatchSolver wants them, with a task for each.
struct CellLaneBlocks::Systems
{
  using Team = RowTeam;
  static constexpr int max_threads = 1;

  WorkShape shape() const { return {1, n_systems, 0, n_rows, 1}; }
  std::size_t vector_size() const { return vectors.dst.size(); }
  int size(const Team &) const { return n_rows; }
  static int system(const Team &team, int /*lane*/) { return team.task; }
  const double *weights(const Team &) const { return blocks->weights.data(); }

  int species(const int system) const { return system / vectors.address.n_vertices; }
  int column(const int system) const { return system % vectors.address.n_vertices; }
  const SpeciesLayout &layout(const int system) const { return blocks->layouts[species(system)]; }

  Points points(const int system) const
  {
    return Points{all_points, lane_width}.from(system * n_coefficients);
  }

  double &diagonal(const int system, const int row) const
  {
    return *vectors.coefficients.diagonal(column(system), layout(system)).address(row);
  }

  std::ptrdiff_t position(const Team &team, int /*lane*/, const int row) const
  {
    return vectors.address(layout(team.task).first_row + row, column(team.task));
  }

  void vmult(const Team &team, const Lanes<double> dst, const Lanes<double> src,
             const bool transpose = false) const
  {
    std::fill_n(dst.data, round_up(n_rows, lane_width), 0.);
    blocks->add_product(dst.data, src.data, points(team.task), transpose);
  }

  void Tvmult(const Team &team, const Lanes<double> dst, const Lanes<double> src) const
  {
    vmult(team, dst, src, true);
  }

  double entry(const Team &team, const int row, const int column) const
  {
    return row == column ? diagonal(team.task, row) : 0;
  }

  const CellLaneBlocks *blocks;
  BlockVectors vectors;
  double *all_points;
  int n_systems, n_rows, n_coefficients;
};

CellLaneBlocks::CellLaneBlocks(const Discretization &discretization, const int mesh)
    : cells(pack_cells(discretization.meshes[mesh].mesh)),
      layouts(layouts_on_mesh(discretization, mesh)), species(discretization.species_on_mesh[mesh]),
      points_per_cell(discretization.meshes[mesh].mesh.dofs_per_cell())
{
  std::vector<double> padded = residual_weights(discretization, mesh);
  padded.resize(round_up(layouts[0].n_rows, lane_width));
  weights = to_device("Landau::CellLaneBlocks::weights", padded);
}

CellLaneBlocks::Systems CellLaneBlocks::systems(const BlockVectors &vectors) const
{
  const int per_cell =
                FrozenCoefficients::rows_per_point(vectors.coefficients.dim) * points_per_cell,
            n_systems = static_cast<int>(layouts.size()) * vectors.address.n_vertices,
            n_coefficients = cells.n_packs() * per_cell;
  const Systems all = {this,
                       vectors,
                       storage.reserve(std::size_t{lane_width} * n_systems * n_coefficients),
                       n_systems,
                       layouts[0].n_rows,
                       n_coefficients};
  for (int system = 0; system < n_systems; ++system) {
    const Lanes<double> src = vectors.coefficients.points(all.column(system), all.layout(system)),
                        dst =
                            Lanes<double>{all.all_points, lane_width}.from(system * n_coefficients);
    for (int pack = 0; pack < cells.n_packs(); ++pack)
      for (int lane = 0; lane < lane_width; ++lane)
        for (int k = 0, cell = cells.item(pack, lane); k < per_cell; ++k)
          dst.address(pack * per_cell + k)[lane] =
              cell >= 0 ? *src.address(cell * per_cell + k) : 0;
  }
  return all;
}

void CellLaneBlocks::compute_diagonal(const FrozenCoefficients &coefficients,
                                      const int n_vertices) const
{
  const Systems all = systems({coefficients, {n_vertices}});
  for (int system = 0; system < all.n_systems; ++system) {
    std::vector<double> diagonal(all.n_rows);
    add_diagonal(diagonal.data(), all.points(system));
    for (int i = 0; i < all.n_rows; ++i)
      all.diagonal(system, i) = diagonal[i];
  }
}

void CellLaneBlocks::multiply(BatchSolver &solver, const BlockVectors &vectors) const
{
  solver.multiply(systems(vectors), vectors.dst, vectors.src);
}

void CellLaneBlocks::solve(BatchSolver &solver, const BlockVectors &vectors) const
{
  solver.solve(systems(vectors), vectors.dst, vectors.src);
}

void CellLaneBlocks::assemble(const BlockVectors &vectors, const SparsityPattern &pattern,
                              const int *first_entries, Workspace<double> & /*work*/) const
{
  const Systems all = systems(vectors);
  SparseMatrix<double> block;
  block.pattern = pattern;
  for (int system = 0; system < all.n_systems; ++system) {
    double *values =
        &vectors
             .dst[vectors.address(first_entries[species[all.species(system)]], all.column(system))];
    block.values = DeviceView<double *>(values, pattern.columns.size());
    std::fill_n(values, pattern.columns.size(), 0.);
    add_entries(block, all.points(system));
  }
}
} // namespace Landau
