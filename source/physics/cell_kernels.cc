#include <landau/base/error.h>
#include <landau/physics/cell_kernels.h>

namespace Landau
{
namespace
{
template <int first, int... others>
std::unique_ptr<CellKernels> create_for_one_of(const Discretization &discretization, const int mesh)
{
  const int degree = discretization.meshes[mesh].mesh.degree;
  if (degree == first)
    return make_cell_kernels<first>(discretization, mesh);
  if constexpr (sizeof...(others) > 0)
    return create_for_one_of<others...>(discretization, mesh);
  else
    fail("This build has no kernels of degree ", degree, ". Add it to LANDAU_DEGREES in CMake.");
}
} // namespace

std::unique_ptr<CellKernels> CellKernels::create(const Discretization &discretization,
                                                 const int mesh)
{
  return create_for_one_of<LANDAU_DEGREES>(discretization, mesh);
}

std::vector<int> CellKernels::compiled_degrees()
{
  return {LANDAU_DEGREES};
}
} // namespace Landau
