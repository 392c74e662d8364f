#pragma once

#include <landau/matrix_free/mesh_tables.h>

namespace Landau
{
/// Q_p on the half plane (r, z) ∈ [0, 1] × [−1, 1], whose radius in m/s is VelocityGrid::unit.
///
/// It starts as @p n_radial_cells × 2 @p n_radial_cells squares; then the cells that touch the
/// origin are split, @p levels times. Each rank makes its own p4est mesh, so the call is not
/// collective, but a dealii::Utilities::MPI::MPI_InitFinalize must be alive.
MeshTables make_velocity_mesh(int degree, int n_radial_cells, int levels);

/// 1 × 2 cells, graded towards the origin. Three levels give 20 cells, and 193 unknowns for Q3.
inline MeshTables make_graded_mesh(const int degree, const int levels)
{
  return make_velocity_mesh(degree, 1, levels);
}

/// 4 × 8 cells with the two at the origin split once, which resolves a Maxwellian's tail as well as
/// its core. Q3 has 376 unknowns.
inline MeshTables make_default_mesh(const int degree)
{
  return make_velocity_mesh(degree, 4, 1);
}
} // namespace Landau
