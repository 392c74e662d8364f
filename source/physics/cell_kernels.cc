#include <landau/base/error.h>
#include <landau/physics/cell_kernels.h>

namespace Landau
{
namespace
{
template <int first, int... others>
std::unique_ptr<CellKernels> create_for_one_of(const Discretization &discretization, const int mesh)
{
  const MeshTables &tables = discretization.meshes[mesh].mesh;
  if (tables.dim == first / 10 && tables.degree == first % 10)
    return make_cell_kernels<first / 10, first % 10>(discretization, mesh);
  if constexpr (sizeof...(others) > 0)
    return create_for_one_of<others...>(discretization, mesh);
  else
    fail("This build has no ", tables.dim, "V kernels of degree ", tables.degree, ". Add it to ",
         tables.dim == 2 ? "LANDAU_DEGREES" : "LANDAU_DEGREES_3V", " in CMake.");
}
} // namespace

std::unique_ptr<CellKernels> CellKernels::create(const Discretization &discretization,
                                                 const int mesh)
{
  return create_for_one_of<LANDAU_KERNELS>(discretization, mesh);
}
} // namespace Landau
