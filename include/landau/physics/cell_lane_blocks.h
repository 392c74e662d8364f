#pragma once

#include <landau/matrix_free/point_functor.h>
#include <landau/physics/weak_forms.h>

namespace Landau
{
/// The species blocks of a mesh one at a time, with cells as lanes. That is faster if there are too
/// few blocks to fill the lanes. It is for a CPU only.
class CellLaneBlocks : public BlockKernels
{
public:
  /// Gathering makes a cell cost about twice as much.
  static constexpr int max_systems = lane_width / 2;

  CellLaneBlocks(const Discretization &discretization, int mesh);

  void compute_diagonal(const FrozenCoefficients &coefficients, int n_vertices) const override;
  void multiply(BatchSolver &solver, const BlockVectors &vectors) const override;
  void solve(BatchSolver &solver, const BlockVectors &vectors) const override;
  void assemble(const BlockVectors &vectors, const SparsityPattern &pattern,
                const int *first_entries, Workspace<double> &work) const override;

protected:
  /// The coefficients of one block, as [pack][point][row of the point].
  using Points = Lanes<const double>;

  virtual void add_product(double *dst, const double *src, Points points, bool transpose) const = 0;
  virtual void add_diagonal(double *diagonal, Points points) const = 0;
  virtual void add_entries(const SparseMatrix<double> &matrix, Points points) const = 0;

  PackStorage<double> cells;

private:
  struct Systems;

  /// Rearranges the coefficients.
  Systems systems(const BlockVectors &vectors) const;

  std::vector<SpeciesLayout> layouts;
  std::vector<int> species;
  int points_per_cell;
  DeviceView<double *> weights;
  mutable Workspace<double> storage{"Landau::CellLaneBlocks::coefficients"};
};

template <int dim, int degree>
class CellLaneBlocksOfDegree : public CellLaneBlocks
{
public:
  using CellLaneBlocks::CellLaneBlocks;

private:
  using Cell = CellPack<dim, degree, degree + 1, 1, double>;
  using Form = FrozenForm<dim, false>;

  void add_product(double *dst, const double *src, const Points points,
                   const bool transpose) const override
  {
    if (transpose)
      loop(Product<FrozenForm<dim, true>>{{{}, points}}, src, dst);
    else
      loop(Product<Form>{{{}, points}}, src, dst);
  }

  void add_diagonal(double *diagonal, const Points points) const override
  {
    loop(MatrixEntries<Form, DiagonalCollector<double>>{{{}, points}, {diagonal}});
  }

  void add_entries(const SparseMatrix<double> &matrix, const Points points) const override
  {
    loop(MatrixEntries<Form, SparseCollector<double>>{{{}, points}, {matrix}});
  }

  template <class Functor>
  void loop(const Functor &functor, const double *src = nullptr, double *dst = nullptr) const
  {
    const PackTables<double> tables = cells.tables();
    const SoloTeam team;
    for (int pack = 0; pack < cells.n_packs(); ++pack) {
      const Cell cell(tables, shape, team, pack);
      // A velocity mesh has no others, and saying so spares their code.
      if (cell.geometry.kind != GeometryKind::cartesian)
        __builtin_unreachable();
      functor(&cell, src, dst);
    }
  }

  typename Cell::Shape shape{gauss_rule(degree + 1).points};
};
} // namespace Landau
