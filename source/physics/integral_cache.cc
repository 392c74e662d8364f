#include <landau/base/error.h>
#include <landau/physics/collision_table.h>
#include <landau/physics/integral_cache.h>
#include <landau/physics/tree_sum.h>

#include <set>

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

IntegralCache::Key::Key(const Discretization &discretization, const std::span<const int> levels,
                        const int t, const int s)
    : target_mesh(discretization.mesh_of_grid[t]), source_mesh(discretization.mesh_of_grid[s])
{
  const Plasma &plasma = discretization.plasma;
  ratio = plasma.grids[s].unit / plasma.grids[t].unit *
          std::exp2(static_cast<double>(levels[s] - levels[t]) / levels_per_octave);
  relativity = plasma.relativity(plasma.grids[t].unit);
  // The self term needs a homogeneous kernel.
  near_field = !plasma.corrections         ? NearField::skip
               : s == t && relativity == 0 ? NearField::self_term
                                           : NearField::smoothing;
}

const CollisionIntegral &IntegralCache::get(const Discretization &discretization,
                                            const std::span<const int> levels, const int target,
                                            const int source)
{
  const Key key(discretization, levels, target, source);
  return *integrals.get(key, [&] { return make_integral(discretization, key); });
}

double IntegralCache::least_memory(const Discretization &discretization,
                                   const std::span<const std::vector<int>> sets_of_levels)
{
  const Plasma &plasma = discretization.plasma;
  if (plasma.collisions == Collisions::test_particle)
    return 0;
  std::set<Key> keys;
  for (const std::vector<int> &levels : sets_of_levels)
    for (int t = 0; t < plasma.n_grids(); ++t)
      for (int s = 0; s < plasma.n_grids(); ++s)
        keys.emplace(discretization, levels, t, s);
  double n_entries = 0;
  for (const Key &key : keys) {
    const GridQuadrature &target = discretization.meshes[key.target_mesh],
                         &source = discretization.meshes[key.source_mesh];
    if (table_fits(target, source) && !CollisionTable::has_low_rank(target, source, key.ratio))
      n_entries += CollisionTable::n_entries(target, source,
                                             CollisionTable::mirrors_pay(plasma.dimension()));
  }
  return n_entries * (sizeof(double) + (Gemm::rounding_pays ? sizeof(float) : 0));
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
IntegralCache::make_integral(const Discretization &discretization, const Key &key)
{
  const auto &[target_mesh, source_mesh, ratio, relativity, near_field] = key;
  const GridQuadrature &target = discretization.meshes[target_mesh],
                       &source = discretization.meshes[source_mesh];
  const Plasma &plasma = discretization.plasma;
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
