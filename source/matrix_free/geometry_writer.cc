#include <landau/base/error.h>
#include <landau/matrix_free/geometry_writer.h>

#include <cmath>

namespace Landau
{
namespace
{
struct Inverse
{
  explicit Inverse(const std::array<Coordinates, 3> &a)
  {
    const auto cofactor = [&](const int i, const int j) {
      return a[(i + 1) % 3][(j + 1) % 3] * a[(i + 2) % 3][(j + 2) % 3] -
             a[(i + 1) % 3][(j + 2) % 3] * a[(i + 2) % 3][(j + 1) % 3];
    };
    determinant = a[0][0] * cofactor(0, 0) + a[0][1] * cofactor(0, 1) + a[0][2] * cofactor(0, 2);
    for (int i = 0; i < 3; ++i)
      for (int j = 0; j < 3; ++j)
        rows[i][j] = cofactor(j, i) / determinant;
  }

  double determinant;
  std::array<Coordinates, 3> rows;
};
} // namespace

GeometryWriter::GeometryWriter(const SpaceTables &space, const CellList &list)
    : points(space.unit_points(space.dim - list.holds_faces)),
      weights(space.unit_weights(space.dim - list.holds_faces)), dim(space.dim), list(list)
{
}

std::vector<double> GeometryWriter::data(const int item, const GeometryKind kind,
                                         const bool has_volume) const
{
  const MapSample *samples = &list.samples[list.items[item].first_sample];
  const double orientation = Inverse(samples[0].jacobian).determinant;
  const bool is_curved = kind == GeometryKind::curved;
  const std::size_t n_points = is_curved ? points.size() : 1;

  std::vector<double> result, fields;
  const auto add_matrix = [&](const std::array<Coordinates, 3> &rows) {
    for (int d = 0; d < dim; ++d)
      for (int e = 0; e < dim; ++e)
        if (d == e || kind != GeometryKind::cartesian)
          fields.push_back(rows[d][e]);
  };
  for (std::size_t q = 0; q < n_points; ++q) {
    const MapSample sample = list.items[item].kind == kind ? samples[q]
                             : is_curved                   ? samples[0].moved(points[q])
                                                           : samples[0];
    const Inverse inverse(sample.jacobian);
    require(inverse.determinant / orientation > 0, "The cell at (", sample.x[0], ", ", sample.x[1],
            ", ", sample.x[2], ") is flat or tangled: its Jacobian determinant is zero somewhere.");

    fields = {has_volume ? std::abs(inverse.determinant) * (is_curved ? weights[q] : 1) : 0};
    add_matrix(inverse.rows);
    fields.insert(fields.end(), sample.x.begin(), sample.x.begin() + dim);
    if (!is_curved)
      add_matrix(sample.jacobian);
    if (list.holds_faces) {
      // ∇ξ of the last direction points inwards, and its length turns volume into area.
      const Coordinates &inwards = inverse.rows[dim - 1];
      const double length = std::hypot(inwards[0], inwards[1], inwards[2]);
      fields[0] *= length;
      for (int d = 0; d < dim; ++d)
        fields.push_back(-inwards[d] / length);
    }

    result.resize(fields.size() * n_points);
    for (std::size_t k = 0; k < fields.size(); ++k)
      result[k * n_points + q] = fields[k];
  }
  return result;
}
} // namespace Landau
