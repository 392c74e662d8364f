#pragma once

#include <landau/base/gemm.h>
#include <landau/physics/grid_quadrature.h>

/// @file
/// If a grid is symmetric in m mirrors, a function on it splits into 2^m *classes*, each even or
/// odd in each mirror. Bit b of a class's number says whether it is odd in mirror b.

namespace Landau
{
inline constexpr int max_classes = 8;

using ClassVectors = Tensor<max_classes, Vector>;

/// An index and its images. Bit b of an image's number says whether mirror b was applied.
struct Orbit
{
  int images[max_classes];
  /// Its row in each class, or −1 where it lies on a mirror in which the class is odd.
  int rows[max_classes];
};

/// The orbits of the unknowns or the points of @p grid, in the mirrors of these @p directions.
std::vector<Orbit> find_dof_orbits(const GridQuadrature &grid, const std::vector<int> &directions);
std::vector<Orbit> find_point_orbits(const GridQuadrature &grid,
                                     const std::vector<int> &directions);

/// x_s = Σ_g ±x_g, with − where s and g have an odd count of bits in common, for the first @p n
/// entries, which turns images into classes and back.
template <class Number>
LANDAU_INLINE void hadamard(Number (&x)[max_classes], const int n)
{
  LANDAU_UNROLL
  for (int bit = 1; bit < max_classes; bit *= 2)
    if (bit < n) {
      LANDAU_UNROLL
      for (int g = 0; g < max_classes; ++g)
        if ((g & bit) == 0 && g < n) {
          const Number difference = x[g] - x[g | bit];
          x[g] += x[g | bit];
          x[g | bit] = difference;
        }
    }
}

/// Writes each class of @p src, at the first index of each orbit.
void split_into_classes(const ClassVectors &dst, int n_classes, ConstVector src,
                        const DeviceView<Orbit *> &orbits, const Columns &columns);

/// Makes a field of vectors or symmetric tensors at all points of a grid, from its classes at the
/// first point of each orbit.
class ClassJoin
{
public:
  ClassJoin(const GridQuadrature &grid, std::vector<int> mirror_directions, bool is_tensor);

  int n_classes() const { return 1 << directions.size(); }

  /// Writes or adds the field whose classes are the @p products.
  void multiply(Vector dst, std::span<const BlockRow> products, const Columns &columns, bool add,
                Gemm &gemm, Workspace<double> &work) const;

  const std::vector<int> directions;

private:
  DeviceView<Orbit *> orbits;
  /// For each component, a bit for each mirror in which it changes sign.
  std::vector<int> parities;
  /// With one mirror.
  DeviceView<ButterflyRow *> butterfly;
};
} // namespace Landau
