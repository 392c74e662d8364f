#include "sample_meshes.h"

#include <landau/base/error.h>
#include <landau/simulation/mesh_file.h>

#include <deal.II/base/mpi.h>
#include <deal.II/base/utilities.h>

#include <iostream>

namespace
{
constexpr const char *usage =
    "Usage: write-meshes DIRECTORY                        the meshes of tests/data\n"
    "       write-meshes --cube DEGREE REFINEMENTS FILE   a 3D mesh with hanging nodes";

void write(const std::filesystem::path &path, const Landau::MeshTables &mesh)
{
  Landau::write_mesh_file(path, mesh);
  std::cout << path.string() << ": " << mesh.n_cells() << " cells, " << mesh.n_dofs << " unknowns, "
            << mesh.constraints.n_rows() << " hanging nodes\n";
}
} // namespace

int main(int argc, char **argv)
try {
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 4 && arguments[0] == "--cube") {
    const int degree = dealii::Utilities::string_to_int(arguments[1]);
    const int refinements = dealii::Utilities::string_to_int(arguments[2]);
    Landau::require(refinements >= 1 && refinements <= 6, "REFINEMENTS must be 1 to 6.");
    write(arguments[3], Landau::Testing::make_cube_mesh(degree, refinements));
  } else if (arguments.size() == 1 && !arguments[0].starts_with('-')) {
    for (const auto &[name, mesh] : Landau::Testing::make_sample_meshes())
      write(std::filesystem::path(arguments[0]) / name, mesh);
  } else
    Landau::fail(usage);
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
