#include <landau/matrix_free/quadrature.h>
#include <landau/physics/point_sum.h>
#include <landau/physics/self_term.h>

namespace Landau
{
namespace
{
/// A Gauss rule on the boundary of a mesh.
struct Boundary
{
  std::vector<GridPoint> points;
  /// The outer normal times the area, for each point.
  std::vector<Velocity> areas;
};

bool contains(const MeshTables &mesh, const double *x)
{
  for (int first = 0; first < std::ssize(mesh.cell_origins); first += mesh.dim) {
    int d = 0;
    while (d < mesh.dim && mesh.cell_origins[first + d] <= x[d] &&
           x[d] <= mesh.cell_origins[first + d] + mesh.cell_sizes[first + d])
      ++d;
    if (d == mesh.dim)
      return true;
  }
  return false;
}

Boundary find_boundary(const GridQuadrature &grid)
{
  const MeshTables &mesh = grid.mesh;
  const int dim = mesh.dim, n = 12;
  const Quadrature1D rule = gauss_rule(n);
  // The faces of a mesh that fills its bounding box need no search.
  double missing = 1;
  for (int d = 0; d < dim; ++d)
    missing *= (grid.high - grid.low)[axis_of(dim, d)];
  const double tolerance = 1e-12 * missing;
  for (int q = 0; q < grid.n_points(); q += mesh.dofs_per_cell())
    missing -= std::pow(grid.points[q].cell_width, dim);

  Boundary boundary;
  for (int cell = 0; cell < mesh.n_cells(); ++cell)
    for (int face = 0; face < 2 * dim; ++face) {
      const int normal = face / 2, axis = axis_of(dim, normal);
      const double outward = face % 2 == 0 ? -1 : 1;
      const double *origin = &mesh.cell_origins[dim * cell], *size = &mesh.cell_sizes[dim * cell];
      // The probe avoids the middle of the face, where finer neighbours meet.
      double x[3] = {};
      for (int d = 0; d < dim; ++d)
        x[d] = origin[d] + size[d] * (d == normal ? face % 2 + outward * 1e-6 : 0.4);
      const bool is_in_box = grid.low[axis] < x[normal] && x[normal] < grid.high[axis];
      if ((dim == 2 && x[0] < 0) || (is_in_box && (missing < tolerance || contains(mesh, x))))
        continue;

      x[normal] = origin[normal] + size[normal] * (face % 2);
      for (int k = 0; k < power(n, dim - 1); ++k) {
        double area = outward;
        for (int d = 0, rest = k; d < dim; ++d)
          if (d != normal) {
            x[d] = origin[d] + size[d] * rule.points[rest % n];
            area *= size[d] * rule.weights[rest % n];
            rest /= n;
          }
        boundary.points.push_back({to_velocity(dim, x), 0, 0});
        boundary.areas.emplace_back()[axis] = volume_factor(dim, x[0]) * area;
      }
    }
  return boundary;
}

/// Σ_q U(v_p − v_q) weight(set, q) for each of @p n_sets sets of weights, as [set][p].
template <class Weight>
std::vector<SelfTerm> sum_tensors(const PointSum &sum, const int n_sets, const Weight &weight)
{
  const std::vector<int> sources = to_host(sum.sources.site_of_point),
                         targets = to_host(sum.targets.site_of_point);
  const std::size_t n_sources = sum.sources.n_sites(), n_targets = sum.targets.n_sites();
  std::vector<double> values(n_sets * n_sources * SiteArrays::n_inputs);
  for (int set = 0; set < n_sets; ++set)
    for (std::size_t q = 0; q < sources.size(); ++q)
      values[(set * n_sources + sources[q]) * SiteArrays::n_inputs] = weight(set, q);
  copy_to_device(sum.inputs(n_sets), values.data(), values.size());
  values.resize(n_sets * n_targets * SiteArrays::n_outputs);
  copy_to_host(values.data(), sum.sum(n_sets), values.size());

  std::vector<SelfTerm> tensors;
  for (int set = 0; set < n_sets; ++set)
    for (const int site : targets)
      tensors.push_back(make_tensor<6>([&](const int c) {
        return values[(set * n_targets + site) * SiteArrays::n_outputs + c];
      }));
  return tensors;
}

/// ∮ U (v' − v)·n dS at each point of a 3V grid, from the sums for v'·n and the components of n.
std::vector<SelfTerm> integrate_over_faces(const Interaction &interaction, const PointCloud &cloud,
                                           const Boundary &boundary, const BoxSkeleton *skeleton)
{
  std::vector<SelfTerm> sums = sum_tensors(
      PointSum(interaction, cloud, {boundary.points, cloud.low, cloud.high}, skeleton), 4,
      [&](const int set, const std::size_t q) {
        return set == 0 ? boundary.points[q].v * boundary.areas[q] : boundary.areas[q][set - 1];
      });
  const std::size_t n = cloud.points.size();
  for (std::size_t p = 0; p < n; ++p)
    for (int d = 0; d < 3; ++d)
      sums[p] = sums[p] - cloud.points[p].v[d] * sums[(d + 1) * n + p];
  sums.resize(n);
  return sums;
}

/// The same in 2V, where (v' − v)·n enters the average over the azimuth.
std::vector<SelfTerm> integrate_over_rings(const std::vector<GridPoint> &points,
                                           const Boundary &boundary)
{
  constexpr int n_angles = 48, n_packs = n_angles / lane_width;
  Pack versines[n_packs];
  for (int k = 0; k < n_packs; ++k)
    versines[k] = make_simd([&](const int lane) {
      return 1 - std::cos(Constants::pi * (k * lane_width + lane + 0.5) / n_angles);
    });

  std::vector<SelfTerm> sums(points.size());
  for (std::size_t p = 0; p < points.size(); ++p)
    for (std::size_t q = 0; q < boundary.points.size(); ++q) {
      const double r = points[p].v[0], ring = boundary.points[q].v[0],
                   dz = points[p].v[2] - boundary.points[q].v[2];
      const Velocity &area = boundary.areas[q];
      // The sums of the weight times 1, 1 − cos ϕ and its square.
      Tensor<3, Pack> powers = {};
      for (const Pack versine : versines) {
        const Pack square = (r - ring) * (r - ring) + dz * dz + 2 * r * ring * versine;
        const Pack weight =
            ((ring - r + r * versine) * area[0] - dz * area[2]) * CoulombKernel::scalar(square);
        powers = powers + Tensor<3, Pack>{{weight, weight * versine, weight * versine * versine}};
      }
      const auto mean = make_tensor<3>([&](const int k) {
        return sum_of<lane_width>([&](const int lane) { return get_lane(powers[k], lane); }) /
               n_angles;
      });
      const RingTensors u = make_ring_tensors(
          {mean[0], mean[0] - mean[1], mean[1], 2 * mean[1] - mean[2]}, r, ring, dz);
      sums[p] = sums[p] + SelfTerm{{u.rr, u.rz, u.zz}};
    }
  return sums;
}
} // namespace

std::vector<SelfTerm> compute_self_terms(const Interaction &interaction, const GridQuadrature &grid,
                                         const BoxSkeleton *skeleton)
{
  const PointCloud cloud = {grid.points, grid.low, grid.high};
  const Boundary boundary = find_boundary(grid);
  std::vector<SelfTerm> terms = interaction.dim == 2
                                    ? integrate_over_rings(grid.points, boundary)
                                    : integrate_over_faces(interaction, cloud, boundary, skeleton);
  const std::vector<SelfTerm> sums =
      sum_tensors(PointSum(interaction, cloud, cloud, skeleton), 1,
                  [&](int, const std::size_t q) { return grid.points[q].weight; });
  for (std::size_t p = 0; p < terms.size(); ++p)
    terms[p] =
        (terms[p] * (1 / (3 + interaction.homogeneity())) - sums[p]) * (1 / grid.points[p].weight);
  return terms;
}
} // namespace Landau
