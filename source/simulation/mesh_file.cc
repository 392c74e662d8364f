#include <landau/base/error.h>
#include <landau/simulation/mesh_file.h>

namespace Landau
{
void write_mesh(const Hdf5Group &parent, const std::string &name, const MeshTables &mesh)
{
  mesh.validate();
  const auto per_cell = [&](const int n_entries) {
    return Hdf5Group::Shape{static_cast<std::size_t>(mesh.n_cells()),
                            static_cast<std::size_t>(n_entries)};
  };
  const Hdf5Group group = parent.create_group(name);
  group.write_scalar("dim", mesh.dim);
  group.write_scalar("degree", mesh.degree);
  group.write_scalar("n_dofs", mesh.n_dofs);
  group.write_array("cell_origins", mesh.cell_origins, per_cell(mesh.dim));
  group.write_array("cell_sizes", mesh.cell_sizes, per_cell(mesh.dim));
  group.write_array("cell_dofs", mesh.cell_dofs, per_cell(mesh.dofs_per_cell()));
  group.write_array("constraint_starts", mesh.constraints.starts);
  group.write_array("constraint_dofs", mesh.constraints.dofs);
  group.write_array("constraint_weights", mesh.constraints.weights);
}

MeshTables read_mesh(const Hdf5Group &parent, const std::string &name)
{
  const Hdf5Group group = parent.open_group(name);
  MeshTables mesh = {.dim = group.read_scalar<int>("dim"),
                     .degree = group.read_scalar<int>("degree"),
                     .n_dofs = group.read_scalar<int>("n_dofs"),
                     .cell_origins = group.read_array<double>("cell_origins"),
                     .cell_sizes = group.read_array<double>("cell_sizes"),
                     .cell_dofs = group.read_array<int>("cell_dofs"),
                     .constraints = {group.read_array<int>("constraint_starts"),
                                     group.read_array<int>("constraint_dofs"),
                                     group.read_array<double>("constraint_weights")}};
  try {
    mesh.validate();
  } catch (const Error &error) {
    fail("Cannot use ", parent.describe(name), ". ", error.what());
  }
  return mesh;
}

void write_mesh_file(const std::filesystem::path &path, const MeshTables &mesh)
{
  Hdf5File file(path, Hdf5File::Mode::create);
  write_mesh(file, "mesh", mesh);
  file.close();
}

MeshTables read_mesh_file(const std::filesystem::path &path)
{
  return read_mesh(Hdf5File(path, Hdf5File::Mode::read), "mesh");
}
} // namespace Landau
