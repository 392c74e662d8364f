#pragma once

#include <landau/base/tensor.h>
#include <landau/physics/constants.h>

/// @file
/// What differs between 2V, where a mesh has the coordinates (r, z) and f is symmetric about z, and
/// 3V, where it has (x, y, z).

namespace Landau
{
/// Cartesian components. A point of a 2V mesh is (r, 0, z).
using Velocity = Tensor<3, double>;

/// The Cartesian axis of a mesh's direction @p d.
LANDAU_INLINE constexpr int axis_of(const int dim, const int d)
{
  return d + 1 < dim ? d : 2;
}

/// The first of the axes along which f can drift.
LANDAU_INLINE constexpr int first_drift_axis(const int dim)
{
  return dim == 2 ? 2 : 0;
}

/// A symmetric tensor is stored as its upper triangle, by rows.
LANDAU_INLINE constexpr int n_symmetric(const int dim)
{
  return dim * (dim + 1) / 2;
}

LANDAU_INLINE constexpr int symmetric_index(const int dim, const int i, const int j)
{
  const int row = i < j ? i : j;
  return row * dim - row * (row + 1) / 2 + (i + j - row);
}

/// d³v over the measure of the mesh, at the first coordinate @p x.
LANDAU_INLINE constexpr double volume_factor(const int dim, const double x)
{
  return dim == 2 ? 2 * Constants::pi * x : 1;
}

/// The point with the @p dim mesh coordinates at @p x.
inline Velocity to_velocity(const int dim, const double *x)
{
  return {{x[0], dim == 3 ? x[1] : 0, x[dim - 1]}};
}

/// γ of the momentum per mass @p u; see relativity.h.
LANDAU_INLINE double lorentz_factor(const Velocity &u, const double relativity)
{
  return std::sqrt(1 + relativity * u.norm_square());
}

/// The functions 1, z², x² + y², z, y and x, or something of each. In 2V the last two are zero. The
/// squares carry the factor 2/(1 + γ), so that half their sum is always the kinetic energy.
struct Monomials
{
  static constexpr int one = 0, z_square = 1, r_square = 2, count = 6;
  LANDAU_INLINE static constexpr int linear(const int axis) { return 5 - axis; }

  LANDAU_INLINE static Monomials at(const int dim, const Velocity &v, const double relativity)
  {
    const double factor = 2 / (1 + lorentz_factor(v, relativity));
    return {{1, factor * v[2] * v[2], factor * (v[0] * v[0] + v[1] * v[1]), v[2], v[1],
             dim == 3 ? v[0] : 0}};
  }

  LANDAU_INLINE Velocity linear_part() const
  {
    return {{values[linear(0)], values[linear(1)], values[linear(2)]}};
  }

  LANDAU_INLINE double energy() const { return (values[z_square] + values[r_square]) / 2; }

  LANDAU_INLINE double operator[](const int k) const { return values[k]; }

  double values[count];
};
} // namespace Landau
