#pragma once

#include <landau/matrix_free/quadrature.h>
#include <landau/physics/collision_kernel.h>

#include <vector>

namespace Landau
{
/// A ring on the boundary of a 2V domain, with its outward normal times its area.
struct BoundaryRing
{
  double r, z, area_r, area_z;
};

/// A Gauss rule on the boundary of @p mesh.
std::vector<BoundaryRing> boundary_rings(const MeshTables &mesh);

/// For each point, the tensor of the pair with itself that makes the sum over all points equal
/// ∫U d³v'. For a kernel of homogeneity k that integral is ∮ U (v' − v)·n dS / (3 + k).
template <class Kernel>
std::vector<PairTensors> compute_self_terms(const Kernel &kernel, const GridQuadrature &grid)
{
  static_assert(Kernel::is_translation_invariant);
  constexpr int n_angles = 48;
  std::vector<AzimuthalMeans> angles(n_angles);
  for (int k = 0; k < n_angles; ++k)
    angles[k].add(1, Constants::pi * (k + 0.5) / n_angles);
  const std::vector<BoundaryRing> rings = boundary_rings(grid.mesh);
  const PointInteraction<Kernel> interaction = {kernel, 1, 0};

  std::vector<PairTensors> terms;
  for (const GridPoint &point : grid.points) {
    PairTensors sum;
    const auto add = [&](const double weight, const PairTensors &tensors) {
      sum.rr += weight * tensors.rr / point.weight;
      sum.rz += weight * tensors.rz / point.weight;
      sum.zz += weight * tensors.zz / point.weight;
    };
    for (const BoundaryRing &ring : rings) {
      const double dr = point.r - ring.r, dz = point.z - ring.z;
      for (const AzimuthalMeans &angle : angles) {
        const double distance = std::sqrt(dr * dr + dz * dz + 2 * point.r * ring.r * angle.versine);
        const double flux = (ring.r - point.r * angle.cosine) * ring.area_r - dz * ring.area_z;
        add(flux * kernel.scalar(distance) / (n_angles * (3 + Kernel::homogeneity)),
            make_pair_tensors(angle, point.r, ring.r, dz));
      }
    }
    for (const GridPoint &source : grid.points)
      add(-source.weight, interaction(point, source));
    terms.push_back({sum.rr, sum.rz, sum.zz, sum.rr, sum.rz});
  }
  return terms;
}
} // namespace Landau
