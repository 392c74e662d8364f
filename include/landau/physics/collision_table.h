#pragma once

#include <landau/physics/collision_integral.h>

#include <array>
#include <functional>

namespace Landau
{
/// The integral as a product with a table that holds the kernel, the weights and the interpolation.
///
/// Between grids of very different size the table has low rank and is stored as two factors. If
/// both grids are symmetric under z → −z, the even and odd parts of F have a table of a quarter the
/// size each. cuBLAS cannot join the two as it writes them, so that pays on a CPU only.
class CollisionTable : public CollisionIntegral
{
public:
  template <class Kernel>
  explicit CollisionTable(const GridPair<Kernel> &pair, const bool use_mirror = !on_gpu)
      : CollisionTable(pair.target, pair.source, pair.interaction.ratio, std::cref(pair),
                       use_mirror)
  {
  }

  void add_to(IntegralSum &sum, ConstVector src) const override;

  /// left × right, or left alone if right is empty.
  struct Factors
  {
    DeviceMatrix<double> left, right;
  };

  /// An index and its image under z → −z.
  struct MirrorPair
  {
    int upper, lower;
  };

private:
  CollisionTable(const GridQuadrature &target, const GridQuadrature &source, double ratio,
                 const std::function<PairTensors(int, int)> &tensors, bool use_mirror);

  /// For each Part: the whole table, or those of the even and the odd part.
  std::array<std::vector<Factors>, 2> tables;
  std::array<DeviceView<ButterflyRow *>, 2> butterflies;
  /// Unknowns on z = 0 come last; they have no odd part.
  DeviceView<MirrorPair *> dof_pairs;
  int n_odd = 0;
};
} // namespace Landau
