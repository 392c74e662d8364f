#include <landau/base/pack_team.h>
#include <landau/physics/collision_table.h>

namespace Landau
{
namespace
{
using Factors = CollisionTable::Factors;
using MirrorPair = CollisionTable::MirrorPair;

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

/// The tables of D and K at @p points of the target.
std::array<SizedTable, 2> tabulate(const std::vector<MirrorPair> &points,
                                   const GridQuadrature &source, const double ratio,
                                   const std::function<PairTensors(int, int)> &tensors)
{
  const int n_points = static_cast<int>(points.size());
  SizedTable diffusion(3 * n_points, source.mesh.n_dofs), drag(2 * n_points, source.mesh.n_dofs);
  for (int q = 0; q < source.n_points(); ++q)
    for (const BasisSample &s : source.samples_at(q)) {
      const double weight = source.points[q].weight;
      diffusion.column_sizes[s.dof] += weight * std::abs(s.value);
      drag.column_sizes[s.dof] += weight * std::hypot(s.d_r, s.d_z) / ratio;
    }

  for (int p = 0; p < n_points; ++p) {
    double largest = 0;
    for (int q = 0; q < source.n_points(); ++q) {
      const PairTensors u = tensors(points[p].upper, q);
      largest = std::max(largest, std::abs(u.rr) + std::abs(u.zz));
      const double weight = source.points[q].weight, gradient_weight = weight / ratio;
      for (const BasisSample &s : source.samples_at(q)) {
        diffusion.entries(3 * p, s.dof) += weight * s.value * u.rr;
        diffusion.entries(3 * p + 1, s.dof) += weight * s.value * u.rz;
        diffusion.entries(3 * p + 2, s.dof) += weight * s.value * u.zz;
        drag.entries(2 * p, s.dof) += gradient_weight * (u.drag_rr * s.d_r + u.rz * s.d_z);
        drag.entries(2 * p + 1, s.dof) += gradient_weight * (u.drag_zr * s.d_r + u.zz * s.d_z);
      }
    }
    std::fill_n(&diffusion.row_sizes[3 * p], 3, largest);
    std::fill_n(&drag.row_sizes[2 * p], 2, largest);
  }
  return {std::move(diffusion), std::move(drag)};
}

/// The table that acts on (F_upper + sign F_lower)/2 for each of @p pairs.
SizedTable fold_columns(const SizedTable &table, const std::span<const MirrorPair> pairs,
                        const double sign)
{
  SizedTable folded(table.entries.n_rows(), static_cast<int>(pairs.size()));
  folded.row_sizes = table.row_sizes;
  for (int j = 0; j < folded.entries.n_columns(); ++j)
    folded.column_sizes[j] = 2 * table.column_sizes[pairs[j].upper];
  for (int i = 0; i < folded.entries.n_rows(); ++i)
    for (int j = 0; j < folded.entries.n_columns(); ++j) {
      const auto [upper, lower] = pairs[j];
      folded.entries(i, j) =
          table.entries(i, upper) + (upper == lower ? 0 : sign * table.entries(i, lower));
    }
  return folded;
}

Factors factorize(SizedTable table, const bool expect_low_rank)
{
  if (expect_low_rank) {
    const double m = table.entries.n_rows(), n = table.entries.n_columns();
    for (double &size : table.row_sizes)
      size *= compression_tolerance;
    const auto factors = compress(table.entries, table.row_sizes, table.column_sizes,
                                  static_cast<int>(0.8 * m * n / (m + n)));
    if (factors)
      return {{"Landau::CollisionTable::left", factors->left},
              {"Landau::CollisionTable::right", factors->right}};
  }
  return {{"Landau::CollisionTable::dense", table.entries}, {}};
}

bool is_low_rank(const Factors &table)
{
  return table.right.n_columns > 0;
}

void split_by_parity(const Vector even, const Vector odd, const ConstVector src,
                     const MirrorPair *pairs, const int n_even, const int n_odd,
                     const Columns &columns)
{
  for_each_pack(
      "Landau::CollisionTable::split_by_parity", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_even, [&](const int j) {
          const Pack upper = team.lanes(src)[pairs[j].upper],
                     lower = team.lanes(src)[pairs[j].lower];
          team.lanes(even).set(j, (upper + lower) / 2);
          if (j < n_odd)
            team.lanes(odd).set(j, (upper - lower) / 2);
        });
      });
}

/// Component 1, which is D_rz or K_z, changes sign in the mirror.
DeviceView<ButterflyRow *> make_butterfly(const std::vector<MirrorPair> &points,
                                          const int n_components)
{
  std::vector<ButterflyRow> rows;
  for (const auto [upper, lower] : points)
    for (int c = 0; c < n_components; ++c)
      rows.push_back({n_components * upper + c, n_components * lower + c, c == 1 ? -1. : 1.});
  return to_device("Landau::CollisionTable::butterfly", rows);
}
} // namespace

CollisionTable::CollisionTable(const GridQuadrature &target, const GridQuadrature &source,
                               const double ratio,
                               const std::function<PairTensors(int, int)> &tensors, bool use_mirror)
{
  use_mirror = use_mirror && !target.mirror_point.empty() && !source.mirror_point.empty();
  std::vector<MirrorPair> points, dofs;
  for (int p = 0; p < target.n_points(); ++p)
    if (!use_mirror || target.points[p].z > 0)
      points.push_back({p, use_mirror ? target.mirror_point[p] : p});
  if (use_mirror) {
    for (int j = 0; j < source.mesh.n_dofs; ++j)
      if (j < source.mirror_dof[j])
        dofs.push_back({j, source.mirror_dof[j]});
    n_odd = static_cast<int>(dofs.size());
    for (int j = 0; j < source.mesh.n_dofs; ++j)
      if (j == source.mirror_dof[j])
        dofs.push_back({j, j});
    butterflies = {make_butterfly(points, 3), make_butterfly(points, 2)};
    dof_pairs = to_device("Landau::CollisionTable::dof_pairs", dofs);
  }

  const double size_ratio = ratio * source.extent / target.extent;
  const bool expect_low_rank = std::max(size_ratio, 1 / size_ratio) > 4;
  std::array<SizedTable, 2> whole = tabulate(points, source, ratio, tensors);
  for (int part = 0; part < 2; ++part)
    if (use_mirror)
      tables[part] = {
          factorize(fold_columns(whole[part], dofs, 1), expect_low_rank),
          factorize(fold_columns(whole[part], std::span(dofs).first(n_odd), -1), expect_low_rank)};
    else
      tables[part] = {factorize(std::move(whole[part]), expect_low_rank)};
}

void CollisionTable::add_to(IntegralSum &sum, const ConstVector src) const
{
  const int part = static_cast<int>(sum.part());
  const Columns &columns = sum.columns();
  const Factors &first = tables[part].front(), &last = tables[part].back();
  if (tables[part].size() == 1) {
    const Vector x = sum.add_product(first.left);
    if (is_low_rank(first))
      sum.gemm.multiply(x, first.right, src, columns);
    else
      assign(x, first.left.n_columns, columns, src);
    return;
  }
  const auto [x, y] = sum.add_mirrored_product(first.left, last.left, butterflies[part].data());
  const int n_even = dof_pairs.extent_int(0);
  const Vector even = sum.scratch.rows(n_even + n_odd, columns), odd = even.from(n_even);
  split_by_parity(is_low_rank(first) ? even : x, is_low_rank(last) ? odd : y, src, dof_pairs.data(),
                  n_even, n_odd, columns);
  if (is_low_rank(first))
    sum.gemm.multiply(x, first.right, even, columns);
  if (is_low_rank(last))
    sum.gemm.multiply(y, last.right, odd, columns);
}
} // namespace Landau
