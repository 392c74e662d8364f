#pragma once

#include <landau/simulation/mesh_adaptation.h>

namespace Landau
{
/// Q_p on (r, z) ∈ [0, 1] × [−1, 1], or in 3V on [−1, 1]³. Its radius in m/s is VelocityGrid::unit.
///
/// It starts with @p n_radial_cells equal cells along each half axis; then the cells that touch the
/// origin are split, @p levels times, and any cell for which @p should_split holds. Each rank makes
/// its own p4est mesh, so the call is not collective, but a
/// dealii::Utilities::MPI::MPI_InitFinalize must be alive.
MeshTables make_velocity_mesh(int degree, int n_radial_cells, int levels, int dimension = 2,
                              const SplitRule &should_split = {});

/// One cell along each half axis, graded towards the origin. In 2V three levels give 20 cells, and
/// 193 unknowns for Q3.
inline MeshTables make_graded_mesh(const int degree, const int levels, const int dimension = 2)
{
  return make_velocity_mesh(degree, 1, levels, dimension);
}

/// The default mesh, refined further: a MeshRefiner.
inline MeshTables make_refined_mesh(const int degree, const int dimension,
                                    const SplitRule &should_split)
{
  return make_velocity_mesh(degree, dimension == 2 ? 4 : 2, 1, dimension, should_split);
}

/// In 2V, 4 × 8 cells with the two at the origin split once, which resolves a Maxwellian's tail as
/// well as its core; Q3 has 376 unknowns. In 3V, 4³ cells with the inner eight split once.
inline MeshTables make_default_mesh(const int degree, const int dimension = 2)
{
  return make_refined_mesh(degree, dimension, {});
}
} // namespace Landau
