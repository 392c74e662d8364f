#include <landau/simulation/linearization.h>
#include <landau/simulation/tile_loader.h>

namespace Landau
{
TileAddress Linearization::Part::address() const
{
  return {static_cast<int>(vertices.size()), vertices_on_device.data(), n_unknowns, 1};
}

Linearization::Linearization(BatchOperator &op) : patterns(op.equation->discretization), op(op) {}

void Linearization::reinit(const Batch &batch, const Factors &new_factors,
                           const Conditions &new_conditions)
{
  require(std::isfinite(new_factors.mass) && std::isfinite(new_factors.stiffness),
          "The factors of a linearization are ", new_factors.mass, " and ", new_factors.stiffness,
          "; they must be finite.");
  op.loader->validate(batch, {}, new_conditions);
  factors = new_factors;
  conditions = new_conditions;
  const auto copy = [](auto &own, const auto &given) {
    if (own.size() != given.size())
      own = std::remove_cvref_t<decltype(own)>("Landau::Linearization::state", given.layout());
    if (given.size() > 0)
      Kokkos::deep_copy(own, given);
  };
  copy(state.f, batch.f);
  copy(state.scale, batch.scale);
  copy(state.level, batch.level);
  state.first_vertex = batch.first_vertex;

  KineticEquation &equation = *op.equation;
  std::size_t n_parts = 0;
  op.loader->for_each_tile(
      state, conditions, [&](const Tile &tile, const std::span<const int> vertices) {
        if (n_parts == parts.size())
          parts.push_back({SpeciesBlocks(equation), {}, {}, op.plasma().n_unknowns()});
        Part &part = parts[n_parts++];
        part.vertices.assign(vertices.begin(), vertices.end());
        part.vertices_on_device = to_device("Landau::Linearization::vertices", part.vertices);
        equation.linearize(tile, op.loader->gather(0, state.f));
        part.blocks.reinit(equation.weak_form(factors.mass, factors.stiffness), tile.columns);
      });
  while (parts.size() > n_parts)
    parts.pop_back();
}

void Linearization::apply_jacobian(const Values &dst, const ConstValues &src)
{
  require_vectors(dst, src);
  op.apply_jacobian(BatchOperator::Values(dst.data(), state.f.layout()),
                    BatchOperator::ConstValues(src.data(), state.f.layout()), state, conditions,
                    factors.mass, -factors.stiffness);
}

void Linearization::apply_blocks(const Values &dst, const ConstValues &src)
{
  require_vectors(dst, src);
  for (const Part &part : parts)
    part.blocks.multiply(solver, part.address(), dst, src);
}

BatchReport Linearization::solve_blocks(const Values &dst, const ConstValues &src,
                                        const BatchControl &control)
{
  require_vectors(dst, src);
  solver.control = control;
  const std::size_t n_species = op.plasma().n_species();
  BatchReport whole = {std::vector<SystemReport>(n_species * state.n_vertices())}, report;
  for (Part &part : parts) {
    part.blocks.solve(solver, part.address(), dst, src, &report);
    for (std::size_t k = 0; k < report.systems.size(); ++k)
      whole.systems[part.vertices[k / n_species] * n_species + k % n_species] =
          std::move(report.systems[k]);
  }
  return whole;
}

void Linearization::assemble(SparseMatrix<double> &matrix)
{
  if (matrix.pattern.n_rows() == 0)
    matrix = SparseMatrix<double>(patterns.repeated(state.n_vertices()));
  assemble_values(matrix.values);
}

void Linearization::assemble(BatchMatrix &matrix)
{
  if (matrix.n_systems() == 0) {
    // Species converge at different rates, so each gets a pattern and packs of its own, unless
    // they would stay half empty.
    const bool is_few = state.n_vertices() <= lane_width / 2;
    std::vector<CsrPattern> of_species;
    for (const int mesh : patterns.mesh_of_species)
      of_species.push_back(patterns.of_mesh[mesh]);
    std::vector<int> chosen;
    for (int vertex = 0; vertex < state.n_vertices(); ++vertex)
      for (int a = 0; a < std::ssize(of_species); ++a)
        chosen.push_back(is_few ? patterns.mesh_of_species[a] : a);
    matrix = BatchMatrix(is_few ? patterns.of_mesh : of_species, chosen);
  }
  const std::size_t n_entries = static_cast<std::size_t>(patterns.n_entries) * state.n_vertices();
  const Values values(entries.reserve(n_entries), n_entries);
  assemble_values(values);
  matrix.set_values(values);
}

void Linearization::assemble_values(const Values &values)
{
  require(values.size() == static_cast<std::size_t>(patterns.n_entries) * state.n_vertices(),
          "The matrix has the pattern of another batch.");
  for (const Part &part : parts)
    part.blocks.assemble(values, patterns, part.address(), work);
  Kokkos::fence();
}

void Linearization::require_vectors(const ConstValues &dst, const ConstValues &src) const
{
  require(dst.size() == size() && src.size() == size(), "The linearization has ", size(),
          " rows, but the vectors have ", dst.size(), " and ", src.size(), ".");
}
} // namespace Landau
