#include <landau/base/error.h>
#include <landau/physics/collision_table.h>
#include <landau/physics/integral_cache.h>
#include <landau/physics/tree_sum.h>

namespace Landau
{
namespace
{
/// Into 512 MiB.
bool table_fits(const GridQuadrature &target, const GridQuadrature &source)
{
  return CollisionTable::n_entries(target, source, CollisionTable::mirrors_pay(target.mesh.dim)) <=
         1 << 26;
}
} // namespace

IntegralCache::Selection IntegralCache::select(const Discretization &discretization,
                                               const std::span<const int> levels)
{
  const Plasma &plasma = discretization.plasma;
  Selection selected(plasma.n_grids());
  for (int t = 0; t < plasma.n_grids(); ++t)
    for (int s = 0; s < plasma.n_grids(); ++s) {
      const double relativity = plasma.relativity(plasma.grids[t].unit);
      // The self term needs a homogeneous kernel.
      const NearField near_field = !plasma.corrections         ? NearField::skip
                                   : s == t && relativity == 0 ? NearField::self_term
                                                               : NearField::smoothing;
      const double ratio =
          plasma.grids[s].unit / plasma.grids[t].unit *
          std::exp2(static_cast<double>(levels[s] - levels[t]) / levels_per_octave);
      const Key key = {discretization.mesh_of_grid[t], discretization.mesh_of_grid[s], near_field,
                       ratio, relativity};
      const auto make = [&] {
        return make_integral(plasma, discretization.quadrature_of_grid(t),
                             discretization.quadrature_of_grid(s), ratio, near_field, relativity);
      };
      selected[t].push_back(integrals.get(key, make).get());
    }
  return selected;
}

bool IntegralCache::has_only_tables(const Discretization &discretization)
{
  for (const GridQuadrature &target : discretization.meshes)
    for (const GridQuadrature &source : discretization.meshes)
      if (!table_fits(target, source))
        return discretization.plasma.collisions == Collisions::test_particle;
  return true;
}

std::unique_ptr<CollisionIntegral>
IntegralCache::make_integral(const Plasma &plasma, const GridQuadrature &target,
                             const GridQuadrature &source, const double ratio,
                             const NearField near_field, const double relativity)
{
  const int dim = plasma.dimension();
  if (table_fits(target, source))
    return std::make_unique<CollisionTable>(
        GridPair(target, source, ratio, near_field, plasma.kernel_exponent, 0, relativity),
        CollisionTable::mirrors_pay(dim));
  require(relativity == 0, "Relativistic collisions need tables, and the one between grids of ",
          target.mesh.n_cells(), " and ", source.mesh.n_cells(),
          " cells would exceed 512 MiB. Use fewer cells, or test-particle collisions.");

  const double tolerance = plasma.sum_tolerance.value_or(plasma.corrections ? 1e-6 : 1e-8);
  if (tolerance > 0 && !skeleton)
    skeleton.emplace(Interaction(dim, plasma.kernel_exponent), tolerance);
  return std::make_unique<TreeSum>(
      GridPair(target, source, ratio, near_field, plasma.kernel_exponent, tolerance),
      skeleton ? &*skeleton : nullptr, plasma.work_share);
}
} // namespace Landau
