#pragma once

#include <landau/physics/collision_integral.h>

namespace Landau
{
/// The integral as a product with a table that holds the kernel, the weights and the interpolation.
///
/// Between grids of very different size the table has low rank and is stored as two factors. If
/// both grids are symmetric in m mirrors, each class of F has a table (see mirror_classes.h), and
/// together they are 2^m times smaller. cuBLAS cannot join the classes as it writes them, so in 2V
/// that pays on a CPU only.
class CollisionTable : public CollisionIntegral
{
public:
  CollisionTable(const GridPair &pair, bool use_mirrors);

  static bool mirrors_pay(const int dim) { return dim == 3 || !on_gpu; }

  /// The numbers that a table holds at full rank.
  static double n_entries(const GridQuadrature &target, const GridQuadrature &source,
                          bool use_mirrors);

  /// Whether the grids differ enough in size, at this @p ratio of scales, to look for factors.
  static bool has_low_rank(const GridQuadrature &target, const GridQuadrature &source,
                           double ratio);

  void add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const override;

private:
  void add_part(IntegralSum &sum, int part, ConstVector src) const;

  /// For each class.
  PerPart<std::vector<FactoredMatrix>> tables;
  DeviceView<Orbit *> dof_orbits;
  /// For each Part.
  std::vector<ClassJoin> joins;
};
} // namespace Landau
