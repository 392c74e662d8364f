#pragma once

#include <landau/physics/collision_integral.h>

namespace Landau
{
/// The integral as a product with a table that holds the kernel, the weights and the interpolation.
///
/// Between grids of very different size the table has low rank and is stored as two factors. If
/// both grids are symmetric in m mirrors, F splits into 2^m *classes*, each even or odd in each
/// mirror, whose tables together are 2^m times smaller. cuBLAS cannot join the classes as it writes
/// them, so in 2V that pays on a CPU only.
class CollisionTable : public CollisionIntegral
{
public:
  static constexpr int max_classes = 8;

  CollisionTable(const GridPair &pair, bool use_mirrors);

  static bool mirrors_pay(const int dim) { return dim == 3 || !on_gpu; }

  /// The numbers that a table holds at full rank.
  static double n_entries(const GridQuadrature &target, const GridQuadrature &source,
                          bool use_mirrors);

  /// Whether the grids differ enough in size, at this @p ratio of scales, to look for factors.
  static bool has_low_rank(const GridQuadrature &target, const GridQuadrature &source,
                           double ratio);

  void add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const override;

  /// An index and its images. Bit b of an image's number says whether mirror b was applied.
  struct Orbit
  {
    int images[max_classes];
    /// For unknowns, their column in each class's table, or −1 where they lie on a mirror in which
    /// it is odd.
    int columns[max_classes];
  };

private:
  void add_part(IntegralSum &sum, int part, ConstVector src) const;

  /// For each class.
  PerPart<std::vector<FactoredMatrix>> tables;
  DeviceView<Orbit *> dof_orbits, point_orbits;
  /// For each component, a bit for each mirror in which it changes sign.
  PerPart<std::vector<int>> parities;
  /// With one mirror.
  PerPart<DeviceView<ButterflyRow *>> butterflies;
};
} // namespace Landau
