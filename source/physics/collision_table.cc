#include <landau/physics/collision_table.h>
#include <landau/physics/tabulate.h>

namespace Landau
{
namespace
{
/// Entries of low-rank tables are right to this, relative to the terms that sum to them.
constexpr double compression_tolerance = 2e-15;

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

/// For each class, the table that acts on the part of F in it, at the first unknown of each of the
/// @p orbits.
std::vector<SizedTable> fold_columns(const SizedTable &table, const std::vector<Orbit> &orbits,
                                     const int n_classes)
{
  const int n_rows = table.entries.n_rows();
  std::vector<SizedTable> classes;
  for (int s = 0; s < n_classes; ++s) {
    const auto is_in_class = [&](const Orbit &orbit) { return orbit.rows[s] >= 0; };
    SizedTable &folded =
        classes.emplace_back(n_rows, static_cast<int>(std::ranges::count_if(orbits, is_in_class)));
    folded.row_sizes = table.row_sizes;
    for (const Orbit &orbit : orbits)
      if (is_in_class(orbit))
        folded.column_sizes[orbit.rows[s]] = n_classes * table.column_sizes[orbit.images[0]];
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
        if (const int column = orbits[j].rows[s]; column >= 0)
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
  const std::vector<Orbit> dofs = find_dof_orbits(source, mirrors);
  dof_orbits = to_device("Landau::CollisionTable::dof_orbits", dofs);
  std::vector<int> first_points;
  for (const Orbit &orbit : find_point_orbits(target, mirrors))
    first_points.push_back(orbit.images[0]);

  const bool expect_low_rank = has_low_rank(target, source, pair.ratio);
  PerPart<SizedTable> whole = tabulate(pair, first_points);
  for (const int part : {diffusion_part, drag_part}) {
    const ClassJoin &join = joins.emplace_back(target, mirrors, part == diffusion_part);
    std::vector<SizedTable> classes =
        fold_columns(std::exchange(whole[part], {0, 0}), dofs, join.n_classes());
    for (SizedTable &table : classes)
      tables[part].push_back(factorize(std::move(table), expect_low_rank));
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
  const int n_classes = joins[part].n_classes(), n_dofs = dof_orbits.extent_int(0);
  const ClassVectors factors = sum.add_product(joins[part], classes, src);
  if (n_classes == 1) {
    if (classes[0].is_low_rank())
      sum.gemm.multiply(factors[0], classes[0].right, src, columns);
    else if (factors[0].data != src.data)
      assign(factors[0], n_dofs, columns, src);
    return;
  }
  const Vector scratch = sum.scratch.rows(n_classes * n_dofs, columns);
  ClassVectors parts = factors;
  for (int s = 0; s < n_classes; ++s)
    if (classes[s].is_low_rank())
      parts[s] = scratch.from(s * n_dofs);
  split_into_classes(parts, n_classes, src, dof_orbits, columns);
  for (int s = 0; s < n_classes; ++s)
    if (classes[s].is_low_rank())
      sum.gemm.multiply(factors[s], classes[s].right, parts[s], columns);
}
} // namespace Landau
