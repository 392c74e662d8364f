#include <landau/matrix_free/colouring.h>
#include <landau/physics/species_blocks.h>
#include <landau/physics/weak_forms.h>

#include <bit>

namespace Landau
{
namespace
{
/// The form is linear in F and ∇F, so its coefficients are its values for their unit vectors.
template <int dim>
void freeze(const FrozenCoefficients &frozen, const WeakForm &form,
            const Discretization::Data &data, const Columns &columns)
{
  for_each_pack(
      "Landau::SpeciesBlocks::freeze", columns, data.n_species,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const SpeciesLayout &layout = data.species[team.task];
        const KineticForm<dim, true> kinetic(team, form, layout, team.task);
        team.for_each(0, layout.n_points, [&](const int q) {
          const Lanes<double> rows =
              frozen.points(team.vertex, layout).from(FrozenCoefficients::rows_per_point(dim) * q);
          const Pack unit = broadcast(volume_factor(dim, data.points[layout.first_point + q].v[0]));
          const Integrand<dim> of_value = kinetic.at(q, unit, {});
          rows.set(n_symmetric(dim) + dim, of_value.value);
          LANDAU_UNROLL
          for (int i = 0; i < dim; ++i) {
            rows.set(n_symmetric(dim) + i, of_value.flux[i]);
            Flux<dim> gradient = {};
            gradient[i] = unit;
            const Flux<dim> flux = kinetic.at(q, Pack{}, gradient).flux;
            for (int j = i; j < dim; ++j)
              rows.set(symmetric_index(dim, i, j), flux[j]);
          }
        });
      });
}

/// Moves species into the idle lanes of others, as FrozenCoefficients describes.
void share_packs(const FrozenCoefficients &frozen, const Discretization &discretization)
{
  const int width = frozen.lanes_per_species;
  for (const std::vector<int> &on_mesh : discretization.species_on_mesh)
    for (int k = 0; k < std::ssize(on_mesh); ++k)
      if (const int place = k % frozen.species_per_pack(); place > 0) {
        const SpeciesLayout guest = discretization.species[on_mesh[k]],
                            host = discretization.species[on_mesh[k - place]];
        for_each_index(
            "Landau::SpeciesBlocks::share_packs",
            FrozenCoefficients::rows_per_point(frozen.dim) * guest.n_points,
            KOKKOS_LAMBDA(const int row) {
              for (int lane = 0; lane < width; ++lane)
                *frozen.points(place * width + lane, host).address(row) =
                    *frozen.points(lane, guest).address(row);
            });
      }
}
} // namespace

BlockPatterns::BlockPatterns(const Discretization &discretization)
{
  for (const GridQuadrature &quadrature : discretization.meshes) {
    of_mesh.push_back(
        CsrPattern::from_groups(quadrature.mesh.n_dofs, unknowns_of_cells(quadrature.mesh)));
    on_device.emplace_back(of_mesh.back());
  }
  std::vector<int> firsts;
  for (const SpeciesLayout &species : discretization.species) {
    mesh_of_species.push_back(discretization.mesh_of_grid[species.grid]);
    firsts.push_back(n_entries);
    n_entries += static_cast<int>(of_mesh[mesh_of_species.back()].columns.size());
  }
  first_entries = to_device("Landau::BlockPatterns::first_entries", firsts);
}

CsrPattern BlockPatterns::repeated(const int n_vertices) const
{
  require(1. * n_vertices * n_entries < 0x1p31, "The blocks of ", n_vertices,
          " vertices have more than 2³¹ entries. Assemble a BatchMatrix, or a slice of the batch.");
  CsrPattern pattern;
  for (int vertex = 0; vertex < n_vertices; ++vertex)
    for (const int mesh : mesh_of_species)
      pattern.append(of_mesh[mesh]);
  return pattern;
}

void SpeciesBlocks::reinit(const WeakForm &form, const Columns &columns, const bool keep_diagonal)
{
  const Discretization &discretization = equation.discretization;
  const int dim = discretization.data.dim, n_points = discretization.n_points;
  const int n_rows =
      FrozenCoefficients::rows_per_point(dim) * n_points + discretization.blocks.n_rows;
  const int width = std::bit_ceil<unsigned>(std::min(columns.n_vertices, pack_width));
  has_diagonal = has_diagonal && keep_diagonal;
  coefficients = {storage.rows(n_rows, columns).data, dim, n_points, n_rows, width};
  n_columns = columns.count;
  (dim == 2 ? freeze<2> : freeze<3>)(coefficients, form, discretization.data, columns);
  share_packs(coefficients, discretization);
}

std::uint64_t SpeciesBlocks::fingerprint() const
{
  const FrozenCoefficients frozen = coefficients;
  const int size = FrozenCoefficients::rows_per_point(frozen.dim) * frozen.n_points * pack_width;
  std::uint64_t hash = 0;
  Kokkos::parallel_reduce(
      "Landau::SpeciesBlocks::fingerprint", index_range(n_columns / pack_width),
      KOKKOS_LAMBDA(const int pack, std::uint64_t &sum) {
        const double *values = frozen.rows(pack * pack_width).data;
        for (int k = 0; k < size; ++k) {
          const auto bits = std::bit_cast<std::uint64_t>(values[k]);
          sum += (bits ^ bits >> 32) * (2 * (std::uint64_t{1} * pack * size + k) + 1);
        }
      },
      hash);
  return hash;
}

void SpeciesBlocks::multiply(BatchSolver &solver, const TileAddress &address,
                             const DeviceView<double *> &dst,
                             const DeviceView<const double *> &src) const
{
  for (const std::unique_ptr<CellKernels> &kernels : equation.kernels())
    kernels->blocks(address.n_vertices).multiply(solver, {coefficients, address, dst, src});
}

void SpeciesBlocks::solve(BatchSolver &solver, const TileAddress &address,
                          const DeviceView<double *> &dst, const DeviceView<const double *> &src,
                          BatchReport *report)
{
  require(solver.control.preconditioner != BatchPreconditioner::point_block_jacobi,
          "Matrix-free species blocks know only their diagonal. Use Jacobi, or assemble them.");
  const std::size_t n_species = equation.discretization.species.size();
  if (report)
    report->systems.resize(address.n_vertices * n_species);
  for (std::size_t mesh = 0; mesh < equation.kernels().size(); ++mesh) {
    const BlockKernels &kernels = equation.kernels()[mesh]->blocks(address.n_vertices);
    if (!has_diagonal)
      kernels.compute_diagonal(coefficients, address.n_vertices);
    kernels.solve(solver, {coefficients, address, dst, src});
    if (report) {
      BatchReport part = solver.report();
      for (std::size_t k = 0; k < part.systems.size(); ++k)
        report->systems[k % address.n_vertices * n_species +
                        equation.discretization.species_on_mesh[mesh][k / address.n_vertices]] =
            std::move(part.systems[k]);
    }
  }
  has_diagonal = true;
}

void SpeciesBlocks::assemble(const DeviceView<double *> &values, const BlockPatterns &patterns,
                             TileAddress address, Workspace<double> &work) const
{
  address.vertex_stride = patterns.n_entries;
  address.row_stride = 1;
  for (std::size_t mesh = 0; mesh < equation.kernels().size(); ++mesh)
    equation.kernels()[mesh]
        ->blocks(address.n_vertices)
        .assemble({coefficients, address, values, {}}, patterns.on_device[mesh],
                  patterns.first_entries.data(), work);
}
} // namespace Landau
