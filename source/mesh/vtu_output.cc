#include <landau/base/error.h>
#include <landau/matrix_free/quadrature.h>
#include <landau/mesh/vtu_output.h>

#include <deal.II/base/data_out_base.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>

namespace Landau
{
namespace
{
namespace Output = dealii::DataOutBase;

/// deal.II copies names into XML attributes as they are. XML has no control characters at all.
std::string escape(const std::string &text)
{
  std::string escaped;
  for (const char c : text)
    if (static_cast<unsigned char>(c) < ' ')
      escaped += ' ';
    else if (std::string_view("&<>\"'").find(c) != std::string_view::npos)
      escaped += "&#" + std::to_string(c) + ";";
    else
      escaped += c;
  return escaped;
}

template <class Writer>
void write_file(const std::filesystem::path &path, const Writer &write)
{
  std::ostringstream text;
  text.precision(std::numeric_limits<double>::digits10);
  write(text);
  std::ofstream file(path);
  file << text.view();
  file.close();
  require(file.good(), "Cannot write ", path.string(), ": ", std::strerror(errno), ".");
}

/// Samples each function at equidistant points of each cell.
template <int dim>
std::vector<Output::Patch<dim, dim>>
make_patches(const MeshTables &mesh, const double velocity_scale,
             const std::vector<std::span<const double>> &values)
{
  const int n = mesh.degree + 1;
  const int n_subdivisions = dim == 2 ? 2 * mesh.degree : mesh.degree;
  const int m = n_subdivisions + 1;
  const std::vector<double> nodes = gauss_lobatto_points(n);
  dealii::Table<2, double> shape(n, m);
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < m; ++k)
      shape(i, k) = lagrange_value(nodes, i, static_cast<double>(k) / n_subdivisions);

  std::vector<Output::Patch<dim, dim>> patches(mesh.n_cells());
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    Output::Patch<dim, dim> &patch = patches[cell];
    patch.patch_index = cell;
    patch.n_subdivisions = n_subdivisions;
    patch.reference_cell = dealii::ReferenceCells::get_hypercube<dim>();
    for (int corner = 0; corner < 1 << dim; ++corner)
      for (int d = 0; d < dim; ++d)
        patch.vertices[corner][d] =
            velocity_scale * (mesh.cell_origins[dim * cell + d] +
                              mesh.cell_sizes[dim * cell + d] * (corner >> d & 1));

    patch.data.reinit(values.size(), power(m, dim));
    for (std::size_t field = 0; field < values.size(); ++field) {
      std::vector<double> local(mesh.dofs_per_cell());
      for (std::size_t i = 0; i < local.size(); ++i)
        mesh.for_each_unknown(
            mesh.cell_dofs[cell * local.size() + i],
            [&](int unknown, double weight) { local[i] += weight * values[field][unknown]; });
      for (int k = 0; k < power(m, dim); ++k) {
        double sum = 0;
        for (int i = 0; i < mesh.dofs_per_cell(); ++i)
          sum += shape(i % n, k % m) * shape(i / n % n, k / m % m) *
                 (dim == 3 ? shape(i / (n * n), k / (m * m)) : 1) * local[i];
        patch.data(field, k) = static_cast<float>(sum);
      }
    }
  }
  return patches;
}
} // namespace

void write_vtu(const std::filesystem::path &path, const MeshTables &mesh,
               const double velocity_scale, const std::vector<std::string> &names,
               const std::vector<std::span<const double>> &values, const double time)
{
  require(mesh.dim >= 2, "Cannot write ", path.string(), ": the mesh has dimension ", mesh.dim,
          ", not 2 or 3.");
  require(names.size() == values.size(), "Cannot write ", path.string(), ": there are ",
          names.size(), " names for ", values.size(), " functions.");
  std::vector<std::string> attributes;
  for (std::size_t field = 0; field < names.size(); ++field) {
    require(std::ssize(values[field]) == mesh.n_dofs, "Cannot write ", path.string(), ": ",
            names[field], " has ", values[field].size(), " values for ", mesh.n_dofs, " unknowns.");
    attributes.push_back(escape(names[field]));
  }

  Output::VtkFlags flags;
  flags.time = time;
  flags.print_date_and_time = false;
  flags.compression_level = decltype(flags.compression_level)::best_speed;
  write_file(path, [&](std::ostream &out) {
    if (mesh.dim == 2)
      Output::write_vtu(make_patches<2>(mesh, velocity_scale, values), attributes, {}, flags, out);
    else
      Output::write_vtu(make_patches<3>(mesh, velocity_scale, values), attributes, {}, flags, out);
  });
}

void write_pvd(const std::filesystem::path &path,
               const std::vector<std::pair<double, std::string>> &times_and_files)
{
  std::vector<std::pair<double, std::string>> records = times_and_files;
  for (auto &[time, file] : records)
    file = escape(file);
  write_file(path, [&](std::ostream &out) { Output::write_pvd_record(out, records); });
}
} // namespace Landau
