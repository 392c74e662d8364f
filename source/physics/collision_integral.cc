#include <landau/physics/collision_integral.h>

namespace Landau
{
GridPair::GridPair(const GridQuadrature &target, const GridQuadrature &source, const double ratio,
                   const NearField near_field, const double exponent, const double tolerance,
                   const double relativity)
    : target(target), source(source), ratio(ratio),
      interaction(target.mesh.dim, exponent,
                  near_field == NearField::smoothing
                      ? 0.8 / (std::max(target.mesh.degree, source.mesh.degree) + 1)
                      : 0),
      sources{source.points, ratio * source.low, ratio * source.high}
{
  for (GridPoint &point : sources.points)
    point = {ratio * point.v, point.weight, ratio * point.cell_width};
  if (relativity > 0)
    relativistic.emplace(target, source, ratio, relativity, interaction.smoothing);
  if (near_field != NearField::self_term)
    return;
  // The self term integrates f = 1, whose D exceeds that of the narrowest peak by (extent / cell
  // size)². A skeleton that good takes longer to find than a small grid's direct sum.
  std::optional<BoxSkeleton> skeleton;
  if (tolerance > 0 && (interaction.dim == 2 || target.n_points() > 30'000))
    skeleton.emplace(
        interaction,
        std::max(1e-10, tolerance * std::pow(target.min_cell_size / target.extent, 2)));
  self_terms = compute_self_terms(interaction, target, skeleton ? &*skeleton : nullptr);
}

PairTensors<double> GridPair::operator()(const int target_point, const int source_point) const
{
  if (relativistic)
    return (*relativistic)(target_point, source_point);
  if (self_terms.empty() || target_point != source_point)
    return interaction(target.points[target_point], sources.points[source_point]);
  const int dim = interaction.dim;
  PairTensors<double> tensors = {};
  for (int k = 0; k < dim * dim; ++k) {
    const int c = symmetric_index(dim, k / dim, k % dim);
    tensors.drag[k] = tensors.diffusion[c] = self_terms[target_point][c];
  }
  return tensors;
}
} // namespace Landau
