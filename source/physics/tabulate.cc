#include <landau/physics/tabulate.h>

namespace Landau
{
namespace
{
/// Adds to the rows of @p targets, which start at @p first, what one source cell gives them.
void add_cell(PerPart<SizedTable> &tables, const GridPair &pair, const std::span<const int> targets,
              const int first, const int cell, const CellBasis &basis)
{
  const int dim = pair.source.mesh.dim, n_sym = n_symmetric(dim),
            n_local = pair.source.mesh.dofs_per_cell(),
            n_targets = static_cast<int>(targets.size());
  HostMatrix on_values(n_sym * n_targets, n_local), on_gradients(dim * n_targets, dim * n_local);
  const GridPoint *points = &pair.source.points[cell * n_local];
  for (int p = 0; p < n_targets; ++p) {
    double largest = 0;
    for (int q = 0; q < n_local; ++q) {
      const PairTensors<double> u = pair(targets[p], cell * n_local + q);
      const double weight = points[q].weight, slope_weight = weight / pair.ratio;
      for (int c = 0; c < n_sym; ++c)
        on_values(n_sym * p + c, q) = weight * u.diffusion[c];
      double trace = 0;
      for (int i = 0; i < dim; ++i) {
        trace += std::abs(u.diffusion[symmetric_index(dim, i, i)]);
        for (int j = 0; j < dim; ++j)
          on_gradients(dim * p + i, dim * q + j) = slope_weight * u.drag[dim * i + j];
      }
      largest = std::max(largest, trace);
    }
    for (const int part : {diffusion_part, drag_part})
      for (int c = 0, n = n_components(dim, part); c < n; ++c)
        tables[part].row_sizes[n * (first + p) + c] =
            std::max(tables[part].row_sizes[n * (first + p) + c], largest);
  }

  const PerPart<HostMatrix> blocks = {on_values * basis.values, on_gradients * basis.gradients};
  for (const int part : {diffusion_part, drag_part})
    for (int row = 0; row < blocks[part].n_rows(); ++row)
      for (int j = 0; j < blocks[part].n_columns(); ++j)
        tables[part].entries(n_components(dim, part) * first + row, basis.dofs[j]) +=
            blocks[part](row, j);
}
} // namespace

PerPart<SizedTable> tabulate(const GridPair &pair, const std::span<const int> targets)
{
  const MeshTables &mesh = pair.source.mesh;
  const int dim = mesh.dim, n_local = mesh.dofs_per_cell(),
            n_targets = static_cast<int>(targets.size());
  PerPart<SizedTable> tables = {SizedTable(n_symmetric(dim) * n_targets, mesh.n_dofs),
                                SizedTable(dim * n_targets, mesh.n_dofs)};
  std::vector<CellBasis> bases;
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const CellBasis &basis = bases.emplace_back(pair.source.basis_of(cell));
    for (int q = 0; q < n_local; ++q)
      for (int j = 0; j < std::ssize(basis.dofs); ++j) {
        const double weight = pair.source.points[cell * n_local + q].weight;
        double square = 0;
        for (int d = 0; d < dim; ++d)
          square += basis.gradients(dim * q + d, j) * basis.gradients(dim * q + d, j);
        tables[diffusion_part].column_sizes[basis.dofs[j]] += weight * std::abs(basis.values(q, j));
        tables[drag_part].column_sizes[basis.dofs[j]] += weight * std::sqrt(square) / pair.ratio;
      }
  }
  // The rows of so many targets stay in cache while all cells add to them.
  constexpr int block_size = 24;
  for (int first = 0; first < n_targets; first += block_size)
    for (int cell = 0; cell < mesh.n_cells(); ++cell)
      add_cell(tables, pair, targets.subspan(first, std::min(block_size, n_targets - first)), first,
               cell, bases[cell]);
  return tables;
}
} // namespace Landau
