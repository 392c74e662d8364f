#include <landau/base/error.h>
#include <landau/matrix_free/space_tables.h>

#include <cmath>
#include <numeric>

namespace Landau
{
namespace
{
/// The directions of the unit cell in the order of a face's: its own, then the one across it.
std::array<int, 3> axes_of_face(const int face, const int dim)
{
  std::array<int, 3> axes = {0, 1, 2};
  std::rotate(axes.begin() + face / 2, axes.begin() + face / 2 + 1, axes.begin() + dim);
  return axes;
}

/// The largest difference of two entries.
double distance(const MapSample &a, const MapSample &b, const int dim)
{
  double largest = 0;
  for (int d = 0; d < dim; ++d) {
    largest = std::max(largest, std::abs(a.x[d] - b.x[d]));
    for (int e = 0; e < dim; ++e)
      largest = std::max(largest, std::abs(a.jacobian[d][e] - b.jacobian[d][e]));
  }
  return largest;
}

MapSample box_of(const MeshTables &mesh, const int cell)
{
  MapSample box;
  for (int d = 0; d < mesh.dim; ++d) {
    box.x[d] = mesh.cell_origins[cell * mesh.dim + d];
    box.jacobian[d][d] = mesh.cell_sizes[cell * mesh.dim + d];
  }
  return box;
}
} // namespace

MapSample MapSample::moved(const Coordinates &step) const
{
  MapSample result = *this;
  for (int d = 0; d < 3; ++d)
    result.x[d] = std::inner_product(step.begin(), step.end(), jacobian[d].begin(), x[d]);
  return result;
}

SpaceTables::SpaceTables(const int dim, const int degree, const int n_components,
                         Quadrature1D given_rule)
    : dim(dim), degree(degree), n_components(n_components), rule(std::move(given_rule)),
      cell_points(unit_points(dim))
{
  const std::size_t n = rule.points.size();
  for (std::size_t i = 0; i < n; ++i)
    require(std::abs(rule.points[i] + rule.points[n - 1 - i] - 1) < 1e-14 &&
                std::abs(rule.weights[i] - rule.weights[n - 1 - i]) < 1e-14 &&
                (i == 0 || rule.points[i] > rule.points[i - 1]),
            "The quadrature must be symmetric, with increasing points, like QGauss and "
            "QGaussLobatto.");
}

SpaceTables::SpaceTables(const MeshTables &mesh, const int n_components, Quadrature1D rule,
                         const std::function<MapSample(const Coordinates &)> &deformation)
    : SpaceTables(mesh.dim, mesh.degree, n_components, std::move(rule))
{
  mesh.validate();
  n_owned = n_dofs = n_components * (mesh.n_dofs + mesh.constraints.n_rows());
  labels.resize(n_components > 1 ? n_dofs : 0);
  std::iota(labels.begin(), labels.end(), 0);
  for (int row = 0; row < mesh.constraints.n_rows(); ++row)
    for (int c = 0; c < n_components; ++c) {
      constrained_dofs.push_back(n_components * (mesh.n_dofs + row) + c);
      mesh.for_each_unknown(-1 - row, [&](const int unknown, const double weight) {
        constraints.add_term(n_components * unknown + c, weight);
      });
      constraints.end_row();
    }

  const int n_nodes = mesh.dofs_per_cell();
  std::vector<int> dofs(dofs_per_cell());
  std::vector<MapSample> samples(cell_points.size());
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    for (int k = 0; k < dofs_per_cell(); ++k) {
      const int entry = mesh.cell_dofs[cell * n_nodes + k % n_nodes];
      dofs[k] = n_components * (entry >= 0 ? entry : mesh.n_dofs - 1 - entry) + k / n_nodes;
    }
    const MapSample box = box_of(mesh, cell);
    if (!deformation) {
      add_affine_cell(dofs, box, 0);
      continue;
    }
    for (std::size_t q = 0; q < samples.size(); ++q) {
      samples[q] = deformation(box.moved(cell_points[q]).x);
      for (int k = 0; k < dim * dim; ++k)
        samples[q].jacobian[k / dim][k % dim] *= box.jacobian[k % dim][k % dim];
    }
    add_cell(dofs, samples);
  }
}

std::vector<Coordinates> SpaceTables::unit_points(const int n_directions) const
{
  const int n = static_cast<int>(rule.points.size());
  std::vector<Coordinates> points(power(n, n_directions));
  for (int q = 0; q < std::ssize(points); ++q)
    for (int d = 0; d < n_directions; ++d)
      points[q][d] = rule.points[q / power(n, d) % n];
  return points;
}

std::vector<double> SpaceTables::unit_weights(const int n_directions) const
{
  const int n = static_cast<int>(rule.points.size());
  std::vector<double> weights(power(n, n_directions), 1);
  for (int q = 0; q < std::ssize(weights); ++q)
    for (int d = 0; d < n_directions; ++d)
      weights[q] *= rule.weights[q / power(n, d) % n];
  return weights;
}

std::vector<Coordinates> SpaceTables::face_points(const int face) const
{
  const std::array<int, 3> axes = axes_of_face(face, dim);
  std::vector<Coordinates> points = unit_points(dim - 1);
  for (Coordinates &point : points) {
    const Coordinates on_face = point;
    for (int e = 0; e < dim; ++e)
      point[axes[e]] = e + 1 < dim ? on_face[e] : face % 2;
  }
  return points;
}

std::vector<bool> SpaceTables::find_ghost_readers() const
{
  std::vector<bool> reads_ghost(n_owned);
  reads_ghost.resize(n_dofs, true);
  for (int row = 0; row < constraints.n_rows(); ++row)
    constraints.map().for_each_term(-1 - row, [&](const int dof, double) {
      if (dof >= n_owned)
        reads_ghost[constrained_dofs[row]] = true;
    });
  return reads_ghost;
}

void SpaceTables::add_cell(const std::span<const int> dofs,
                           const std::span<const MapSample> samples)
{
  // What is within the round-off of the coordinates counts as straight.
  const double tolerance = 5e-14 * distance(samples[0], {{}, {}}, dim);
  const Coordinates &first = cell_points[0];
  const MapSample origin = samples[0].moved({-first[0], -first[1], -first[2]});
  for (std::size_t q = 0; q < samples.size(); ++q)
    if (distance(samples[q], origin.moved(cell_points[q]), dim) > tolerance) {
      cells.items.push_back({GeometryKind::curved, cells.samples.size()});
      cells.dofs.insert(cells.dofs.end(), dofs.begin(), dofs.end());
      cells.samples.insert(cells.samples.end(), samples.begin(), samples.end());
      return;
    }
  add_affine_cell(dofs, origin, tolerance);
}

void SpaceTables::add_affine_cell(const std::span<const int> dofs, const MapSample origin,
                                  const double tolerance)
{
  bool is_cartesian = true;
  for (int d = 0; d < dim; ++d)
    for (int e = 0; e < dim; ++e)
      is_cartesian = is_cartesian && (d == e || std::abs(origin.jacobian[d][e]) <= tolerance);
  cells.items.push_back(
      {is_cartesian ? GeometryKind::cartesian : GeometryKind::affine, cells.samples.size()});
  cells.dofs.insert(cells.dofs.end(), dofs.begin(), dofs.end());
  cells.samples.push_back(origin);
}

void SpaceTables::add_face(const int face, const unsigned boundary_id,
                           const std::span<const int> dofs,
                           const std::span<const MapSample> samples)
{
  const std::array<int, 3> axes = axes_of_face(face, dim);
  const auto is_reversed = [&](const int e) { return e == dim - 1 && face % 2 == 1; };
  faces.items.push_back({GeometryKind::curved, faces.samples.size(), boundary_id});

  const int n = degree + 1, n_nodes = power(n, dim);
  for (int k = 0; k < dofs_per_cell(); ++k) {
    int source = k - k % n_nodes;
    for (int e = 0; e < dim; ++e) {
      const int i = k / power(n, e) % n;
      source += power(n, axes[e]) * (is_reversed(e) ? degree - i : i);
    }
    faces.dofs.push_back(dofs[source]);
  }
  for (const MapSample &sample : samples) {
    MapSample &turned = faces.samples.emplace_back(sample);
    for (int d = 0; d < dim; ++d)
      for (int e = 0; e < dim; ++e)
        turned.jacobian[d][e] = (is_reversed(e) ? -1 : 1) * sample.jacobian[d][axes[e]];
  }
}
} // namespace Landau
