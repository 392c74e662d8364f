#include <landau/base/pack_team.h>
#include <landau/physics/mirror_classes.h>

#include <bit>

namespace Landau
{
namespace
{
/// −1 if the two numbers have an odd count of bits in common.
int sign_of(const int a, const int b)
{
  return std::popcount(static_cast<unsigned>(a & b)) % 2 == 0 ? 1 : -1;
}

/// The orbits of @p count indices, whose images are in the given @p list of each mirror.
std::vector<Orbit> find_orbits(const GridQuadrature &grid, const std::vector<int> &directions,
                               const int count, std::vector<int> GridQuadrature::Mirror::*list)
{
  const int n_classes = 1 << directions.size();
  std::vector<Orbit> orbits;
  std::vector<int> n_rows(n_classes);
  for (int i = 0; i < count; ++i) {
    Orbit orbit = {{i}, {}};
    for (int b = 0; b < std::ssize(directions); ++b)
      for (int g = 0; g < 1 << b; ++g)
        orbit.images[g | 1 << b] = (grid.mirrors[directions[b]].*list)[orbit.images[g]];
    if (*std::min_element(orbit.images, orbit.images + n_classes) < i)
      continue;
    for (int s = 0; s < n_classes; ++s) {
      bool is_zero = false;
      for (int g = 0; g < n_classes; ++g)
        is_zero = is_zero || (orbit.images[g] == i && sign_of(s, g) < 0);
      orbit.rows[s] = is_zero ? -1 : n_rows[s]++;
    }
    orbits.push_back(orbit);
  }
  return orbits;
}

template <int n_classes>
void split(const ClassVectors &dst, const ConstVector src, const DeviceView<Orbit *> &orbits,
           const Columns &columns)
{
  const Orbit *all = orbits.data();
  const int n_orbits = orbits.extent_int(0);
  for_each_pack(
      "Landau::split_into_classes", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_orbits, [&](const int j) {
          Pack x[max_classes] = {};
          LANDAU_UNROLL
          for (int g = 0; g < n_classes; ++g)
            x[g] = team.lanes(src)[all[j].images[g]];
          hadamard(x, n_classes);
          LANDAU_UNROLL
          for (int s = 0; s < n_classes; ++s)
            if (all[j].rows[s] >= 0)
              team.lanes(dst[s]).set(all[j].rows[s], x[s] * (1. / n_classes));
        });
      });
}

template <int n_classes>
void join(const Vector dst, const ClassVectors &src, const DeviceView<Orbit *> &orbits,
          const std::vector<int> &parities, const Columns &columns, const bool add)
{
  const Orbit *all = orbits.data();
  const int n_orbits = orbits.extent_int(0), n = static_cast<int>(parities.size());
  const auto signs = make_tensor<6>([&](const int c) {
    return make_tensor<n_classes>(
        [&](const int g) { return c < n ? 1. * sign_of(parities[c], g) : 0; });
  });
  for_each_pack(
      "Landau::ClassJoin::join", columns, n, KOKKOS_LAMBDA(const PackTeam &team) {
        const int c = team.task;
        const auto sign = signs[c];
        team.for_each(0, n_orbits, [&](const int p) {
          Pack x[max_classes] = {};
          LANDAU_UNROLL
          for (int s = 0; s < n_classes; ++s)
            x[s] = team.lanes(src[s])[n * p + c];
          hadamard(x, n_classes);
          LANDAU_UNROLL
          for (int g = 0; g < n_classes; ++g)
            if (const int row = n * all[p].images[g] + c; add)
              team.lanes(dst).add(row, sign[g] * x[g]);
            else
              team.lanes(dst).set(row, sign[g] * x[g]);
        });
      });
}
} // namespace

std::vector<Orbit> find_dof_orbits(const GridQuadrature &grid, const std::vector<int> &directions)
{
  return find_orbits(grid, directions, grid.mesh.n_dofs, &GridQuadrature::Mirror::dofs);
}

std::vector<Orbit> find_point_orbits(const GridQuadrature &grid, const std::vector<int> &directions)
{
  return find_orbits(grid, directions, grid.n_points(), &GridQuadrature::Mirror::points);
}

void split_into_classes(const ClassVectors &dst, const int n_classes, const ConstVector src,
                        const DeviceView<Orbit *> &orbits, const Columns &columns)
{
  (n_classes == 2 ? split<2> : n_classes == 4 ? split<4> : split<8>)(dst, src, orbits, columns);
}

ClassJoin::ClassJoin(const GridQuadrature &grid, std::vector<int> mirror_directions,
                     const bool is_tensor)
    : directions(std::move(mirror_directions))
{
  const auto parity = [&](const int direction) {
    const auto place = std::ranges::find(directions, direction);
    return place == directions.end() ? 0 : 1 << (place - directions.begin());
  };
  for (int i = 0; i < grid.mesh.dim; ++i)
    if (is_tensor)
      for (int j = i; j < grid.mesh.dim; ++j)
        parities.push_back(parity(i) ^ parity(j));
    else
      parities.push_back(parity(i));

  const std::vector<Orbit> points = find_point_orbits(grid, directions);
  if (n_classes() == 2) {
    const int n = static_cast<int>(parities.size());
    std::vector<ButterflyRow> rows;
    for (const Orbit &orbit : points)
      for (int c = 0; c < n; ++c)
        rows.push_back(
            {n * orbit.images[0] + c, n * orbit.images[1] + c, 1. * sign_of(parities[c], 1)});
    butterfly = to_device("Landau::ClassJoin::butterfly", rows);
  } else if (n_classes() > 2)
    orbits = to_device("Landau::ClassJoin::orbits", points);
}

void ClassJoin::multiply(const Vector dst, const std::span<const BlockRow> products,
                         const Columns &columns, const bool add, Gemm &gemm,
                         Workspace<double> &work) const
{
  if (n_classes() == 1)
    return gemm.multiply(dst, products[0], columns, add);
  if (n_classes() == 2)
    return gemm.multiply_butterfly(dst, butterfly.data(), products[0], products[1], columns, add);
  const int n_rows = products[0].matrices[0]->n_rows;
  const Vector all = work.rows(n_classes() * n_rows, columns);
  ClassVectors classes = {};
  for (int s = 0; s < n_classes(); ++s) {
    classes[s] = all.from(s * n_rows);
    gemm.multiply(classes[s], products[s], columns);
  }
  (n_classes() == 4 ? join<4> : join<8>)(dst, classes, orbits, parities, columns, add);
}
} // namespace Landau
