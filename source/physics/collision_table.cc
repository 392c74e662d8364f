#include <landau/base/pack_team.h>
#include <landau/physics/collision_table.h>

#include <bit>

namespace Landau
{
namespace
{
using Orbit = CollisionTable::Orbit;
constexpr int max_classes = CollisionTable::max_classes;

/// Entries of low-rank tables are right to this, relative to the terms that sum to them.
constexpr double compression_tolerance = 2e-15;

/// A table with a bound on the terms of each entry: row_sizes_i × column_sizes_j.
struct SizedTable
{
  SizedTable(const int n_rows, const int n_columns)
      : entries(n_rows, n_columns), row_sizes(n_rows), column_sizes(n_columns)
  {
  }

  HostMatrix entries;
  std::vector<double> row_sizes, column_sizes;
};

/// The directions in which both grids are symmetric.
std::vector<int> common_mirrors(const GridQuadrature &target, const GridQuadrature &source,
                                const bool use_mirrors)
{
  std::vector<int> directions;
  for (int d = 0; d < target.mesh.dim && use_mirrors; ++d)
    if (!target.mirrors[d].points.empty() && !source.mirrors[d].points.empty())
      directions.push_back(d);
  return directions;
}

/// −1 if the two numbers have an odd count of bits in common.
int sign_of(const int a, const int b)
{
  return std::popcount(static_cast<unsigned>(a & b)) % 2 == 0 ? 1 : -1;
}

/// The orbits of @p count indices, where image(d, i) mirrors index i in direction d.
template <class Image>
std::vector<Orbit> find_orbits(const int count, const std::vector<int> &mirrors, const Image &image)
{
  const int n_classes = 1 << mirrors.size();
  std::vector<Orbit> orbits;
  std::vector<int> n_columns(n_classes);
  for (int i = 0; i < count; ++i) {
    Orbit orbit = {{i}, {}};
    for (int b = 0; b < std::ssize(mirrors); ++b)
      for (int g = 0; g < 1 << b; ++g)
        orbit.images[g | 1 << b] = image(mirrors[b], orbit.images[g]);
    if (*std::min_element(orbit.images, orbit.images + n_classes) < i)
      continue;
    for (int s = 0; s < n_classes; ++s) {
      bool is_zero = false;
      for (int g = 0; g < n_classes; ++g)
        is_zero = is_zero || (orbit.images[g] == i && sign_of(s, g) < 0);
      orbit.columns[s] = is_zero ? -1 : n_columns[s]++;
    }
    orbits.push_back(orbit);
  }
  return orbits;
}

/// Adds to the rows of @p targets, which start at @p first, what one source cell gives them.
void add_cell(PerPart<SizedTable> &tables, const GridPair &pair,
              const std::span<const Orbit> targets, const int first, const int cell,
              const CellBasis &basis)
{
  const int dim = pair.source.mesh.dim, n_sym = n_symmetric(dim),
            n_local = pair.source.mesh.dofs_per_cell(),
            n_targets = static_cast<int>(targets.size());
  HostMatrix on_values(n_sym * n_targets, n_local), on_gradients(dim * n_targets, dim * n_local);
  const GridPoint *points = &pair.source.points[cell * n_local];
  for (int p = 0; p < n_targets; ++p) {
    double largest = 0;
    for (int q = 0; q < n_local; ++q) {
      const PairTensors<double> u = pair(targets[p].images[0], cell * n_local + q);
      const double weight = points[q].weight, slope_weight = weight / pair.ratio;
      for (int c = 0; c < n_sym; ++c)
        on_values(n_sym * p + c, q) = weight * u.diffusion[c];
      double trace = 0;
      for (int i = 0; i < dim; ++i) {
        trace += std::abs(u.diffusion[symmetric_index(dim, i, i)]);
        for (int j = 0; j < dim; ++j)
          on_gradients(dim * p + i, dim * q + j) = slope_weight * u.drag[dim * i + j];
      }
      largest = std::max(largest, trace);
    }
    for (const int part : {diffusion_part, drag_part})
      for (int c = 0, n = n_components(dim, part); c < n; ++c)
        tables[part].row_sizes[n * (first + p) + c] =
            std::max(tables[part].row_sizes[n * (first + p) + c], largest);
  }

  const PerPart<HostMatrix> blocks = {on_values * basis.values, on_gradients * basis.gradients};
  for (const int part : {diffusion_part, drag_part})
    for (int row = 0; row < blocks[part].n_rows(); ++row)
      for (int j = 0; j < blocks[part].n_columns(); ++j)
        tables[part].entries(n_components(dim, part) * first + row, basis.dofs[j]) +=
            blocks[part](row, j);
}

/// The tables of D and K at the first point of each of the target's @p orbits.
PerPart<SizedTable> tabulate(const GridPair &pair, const std::span<const Orbit> orbits)
{
  const MeshTables &mesh = pair.source.mesh;
  const int dim = mesh.dim, n_local = mesh.dofs_per_cell(),
            n_targets = static_cast<int>(orbits.size());
  PerPart<SizedTable> tables = {SizedTable(n_symmetric(dim) * n_targets, mesh.n_dofs),
                                SizedTable(dim * n_targets, mesh.n_dofs)};
  std::vector<CellBasis> bases;
  for (int cell = 0; cell < mesh.n_cells(); ++cell) {
    const CellBasis &basis = bases.emplace_back(pair.source.basis_of(cell));
    for (int q = 0; q < n_local; ++q)
      for (int j = 0; j < std::ssize(basis.dofs); ++j) {
        const double weight = pair.source.points[cell * n_local + q].weight;
        double square = 0;
        for (int d = 0; d < dim; ++d)
          square += basis.gradients(dim * q + d, j) * basis.gradients(dim * q + d, j);
        tables[diffusion_part].column_sizes[basis.dofs[j]] += weight * std::abs(basis.values(q, j));
        tables[drag_part].column_sizes[basis.dofs[j]] += weight * std::sqrt(square) / pair.ratio;
      }
  }
  // The rows of so many targets stay in cache while all cells add to them.
  constexpr int block_size = 24;
  for (int first = 0; first < n_targets; first += block_size)
    for (int cell = 0; cell < mesh.n_cells(); ++cell)
      add_cell(tables, pair, orbits.subspan(first, std::min(block_size, n_targets - first)), first,
               cell, bases[cell]);
  return tables;
}

/// x_s = Σ_g sign_of(s, g) x_g for the first @p n entries, which turns images into classes and
/// back.
template <class Number>
LANDAU_INLINE void hadamard(Number (&x)[max_classes], const int n)
{
  LANDAU_UNROLL
  for (int bit = 1; bit < max_classes; bit *= 2)
    if (bit < n) {
      LANDAU_UNROLL
      for (int g = 0; g < max_classes; ++g)
        if ((g & bit) == 0 && g < n) {
          const Number difference = x[g] - x[g | bit];
          x[g] += x[g | bit];
          x[g | bit] = difference;
        }
    }
}

/// For each class, the table that acts on the part of F in it, at the first unknown of each of the
/// @p orbits.
std::vector<SizedTable> fold_columns(const SizedTable &table, const std::vector<Orbit> &orbits,
                                     const int n_classes)
{
  const int n_rows = table.entries.n_rows();
  std::vector<SizedTable> classes;
  for (int s = 0; s < n_classes; ++s) {
    const auto is_in_class = [&](const Orbit &orbit) { return orbit.columns[s] >= 0; };
    SizedTable &folded =
        classes.emplace_back(n_rows, static_cast<int>(std::ranges::count_if(orbits, is_in_class)));
    folded.row_sizes = table.row_sizes;
    for (const Orbit &orbit : orbits)
      if (is_in_class(orbit))
        folded.column_sizes[orbit.columns[s]] = n_classes * table.column_sizes[orbit.images[0]];
  }
  // An unknown on a mirror plane is several of its own images.
  std::vector<double> shares;
  for (const Orbit &orbit : orbits)
    shares.push_back(1. / std::count(orbit.images, orbit.images + n_classes, orbit.images[0]));
  for (int i = 0; i < n_rows; ++i)
    for (std::size_t j = 0; j < orbits.size(); ++j) {
      double x[max_classes] = {};
      for (int g = 0; g < n_classes; ++g)
        x[g] = shares[j] * table.entries(i, orbits[j].images[g]);
      hadamard(x, n_classes);
      for (int s = 0; s < n_classes; ++s)
        if (const int column = orbits[j].columns[s]; column >= 0)
          classes[s].entries(i, column) = x[s];
    }
  return classes;
}

FactoredMatrix factorize(SizedTable table, const bool expect_low_rank)
{
  // The left factor then has the size of U, which single precision can hold.
  for (double &size : table.column_sizes)
    size *= compression_tolerance;
  FactoredMatrix factors("Landau::CollisionTable::table", table.entries,
                         expect_low_rank
                             ? compress(table.entries, table.row_sizes, table.column_sizes,
                                        FactoredMatrix::useful_rank(table.entries))
                             : std::nullopt);
  keep_rounded_copy(factors.left);
  return factors;
}

using ClassVectors = Tensor<max_classes, Vector>;

template <int n_classes>
void split_into_classes(const ClassVectors &dst, const ConstVector src,
                        const DeviceView<Orbit *> &orbits, const Columns &columns)
{
  const Orbit *all = orbits.data();
  const int n_orbits = orbits.extent_int(0);
  for_each_pack(
      "Landau::CollisionTable::split_into_classes", columns, 1,
      KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_orbits, [&](const int j) {
          Pack x[max_classes] = {};
          LANDAU_UNROLL
          for (int g = 0; g < n_classes; ++g)
            x[g] = team.lanes(src)[all[j].images[g]];
          hadamard(x, n_classes);
          LANDAU_UNROLL
          for (int s = 0; s < n_classes; ++s)
            if (all[j].columns[s] >= 0)
              team.lanes(dst[s]).set(all[j].columns[s], x[s] * (1. / n_classes));
        });
      });
}

/// Adds the integrals of the classes, at the first point of each orbit, to all its points.
void add_classes(const Vector dst, const ClassVectors &src, const int n_classes,
                 const DeviceView<Orbit *> &orbits, const std::vector<int> &parities,
                 const Columns &columns)
{
  const Orbit *all = orbits.data();
  const int n_orbits = orbits.extent_int(0), n = static_cast<int>(parities.size());
  const auto signs = make_tensor<6>([&](const int c) {
    return make_tensor<max_classes>(
        [&](const int g) { return c < n ? 1. * sign_of(parities[c], g) : 0; });
  });
  for_each_pack(
      "Landau::CollisionTable::add_classes", columns, n, KOKKOS_LAMBDA(const PackTeam &team) {
        const int c = team.task;
        team.for_each(0, n_orbits, [&](const int p) {
          Pack x[max_classes];
          LANDAU_UNROLL
          for (int s = 0; s < max_classes; ++s)
            x[s] = s < n_classes ? team.lanes(src[s])[n * p + c] : Pack{};
          hadamard(x, n_classes);
          LANDAU_UNROLL
          for (int g = 0; g < max_classes; ++g)
            if (g < n_classes)
              team.lanes(dst).add(n * all[p].images[g] + c, signs[c][g] * x[g]);
        });
      });
}

PerPart<std::vector<int>> find_parities(const int dim, const std::vector<int> &mirrors)
{
  PerPart<std::vector<int>> parities;
  for (int i = 0; i < dim; ++i) {
    const auto place = std::ranges::find(mirrors, i);
    parities[drag_part].push_back(place == mirrors.end() ? 0 : 1 << (place - mirrors.begin()));
  }
  for (int i = 0; i < dim; ++i)
    for (int j = i; j < dim; ++j)
      parities[diffusion_part].push_back(parities[drag_part][i] ^ parities[drag_part][j]);
  return parities;
}

DeviceView<ButterflyRow *> make_butterfly(const std::vector<Orbit> &points,
                                          const std::vector<int> &parities)
{
  const int n = static_cast<int>(parities.size());
  std::vector<ButterflyRow> rows;
  for (const Orbit &orbit : points)
    for (int c = 0; c < n; ++c)
      rows.push_back(
          {n * orbit.images[0] + c, n * orbit.images[1] + c, 1. * sign_of(parities[c], 1)});
  return to_device("Landau::CollisionTable::butterfly", rows);
}
} // namespace

double CollisionTable::n_entries(const GridQuadrature &target, const GridQuadrature &source,
                                 const bool use_mirrors)
{
  const int dim = target.mesh.dim;
  return 1. * (n_symmetric(dim) + dim) * target.n_points() * source.mesh.n_dofs /
         (1 << common_mirrors(target, source, use_mirrors).size());
}

bool CollisionTable::has_low_rank(const GridQuadrature &target, const GridQuadrature &source,
                                  const double ratio)
{
  const double size_ratio = ratio * source.extent / target.extent;
  return std::max(size_ratio, 1 / size_ratio) > 4;
}

CollisionTable::CollisionTable(const GridPair &pair, const bool use_mirrors)
{
  const GridQuadrature &target = pair.target, &source = pair.source;
  const std::vector<int> mirrors = common_mirrors(target, source, use_mirrors);
  const int n_classes = 1 << mirrors.size();
  const std::vector<Orbit> points = find_orbits(
      target.n_points(), mirrors, [&](int d, int p) { return target.mirrors[d].points[p]; });
  const std::vector<Orbit> dofs = find_orbits(
      source.mesh.n_dofs, mirrors, [&](int d, int j) { return source.mirrors[d].dofs[j]; });
  point_orbits = to_device("Landau::CollisionTable::point_orbits", points);
  dof_orbits = to_device("Landau::CollisionTable::dof_orbits", dofs);
  parities = find_parities(target.mesh.dim, mirrors);

  const bool expect_low_rank = has_low_rank(target, source, pair.ratio);
  PerPart<SizedTable> whole = tabulate(pair, points);
  for (const int part : {diffusion_part, drag_part}) {
    std::vector<SizedTable> classes =
        fold_columns(std::exchange(whole[part], {0, 0}), dofs, n_classes);
    for (SizedTable &table : classes)
      tables[part].push_back(factorize(std::move(table), expect_low_rank));
    if (n_classes == 2)
      butterflies[part] = make_butterfly(points, parities[part]);
  }
}

void CollisionTable::add_to(PerPart<IntegralSum> &sums, const PerPart<ConstVector> &sources) const
{
  for (const int part : {diffusion_part, drag_part})
    if (sources[part])
      add_part(sums[part], part, sources[part]);
}

void CollisionTable::add_part(IntegralSum &sum, const int part, const ConstVector src) const
{
  const Columns &columns = sum.columns();
  const std::vector<FactoredMatrix> &classes = tables[part];
  const int n_classes = static_cast<int>(classes.size());
  if (n_classes == 1) {
    if (classes[0].is_low_rank())
      sum.gemm.multiply(sum.add_product(classes[0].left), classes[0].right, src, columns);
    else
      sum.add_product(classes[0].left, src);
    return;
  }

  // Each class's part of F, what its left factor acts on, and its integral. The sum itself makes
  // the last products of two classes.
  const int n_dofs = dof_orbits.extent_int(0), n_rows = n_classes > 2 ? classes[0].left.n_rows : 0;
  const Vector scratch = sum.scratch.rows(n_classes * (2 * n_dofs + n_rows), columns);
  ClassVectors parts = {}, factors = {}, integrals = {};
  if (n_classes == 2)
    std::tie(factors[0], factors[1]) =
        sum.add_mirrored_product(classes[0].left, classes[1].left, butterflies[part].data());
  for (int s = 0; s < n_classes; ++s) {
    if (n_classes > 2) {
      factors[s] = scratch.from((n_classes + s) * n_dofs);
      integrals[s] = scratch.from(2 * n_classes * n_dofs + s * n_rows);
    }
    parts[s] = classes[s].is_low_rank() ? scratch.from(s * n_dofs) : factors[s];
  }

  (n_classes == 2   ? split_into_classes<2>
   : n_classes == 4 ? split_into_classes<4>
                    : split_into_classes<8>)(parts, src, dof_orbits, columns);
  for (int s = 0; s < n_classes; ++s) {
    if (classes[s].is_low_rank())
      sum.gemm.multiply(factors[s], classes[s].right, parts[s], columns);
    if (n_classes > 2)
      sum.gemm.multiply(integrals[s], classes[s].left, factors[s], columns);
  }
  if (n_classes > 2)
    add_classes(sum.result(), integrals, n_classes, point_orbits, parities[part], columns);
}
} // namespace Landau
