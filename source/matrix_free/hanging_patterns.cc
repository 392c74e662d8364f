#include <landau/matrix_free/hanging_nodes.h>
#include <landau/matrix_free/hanging_patterns.h>
#include <landau/matrix_free/quadrature.h>

#include <random>
#include <set>
#include <unordered_map>

namespace Landau
{
namespace
{
/// deal.II's weights are this good at high degrees.
constexpr double tolerance = 1e-10;

/// The child in @p corner of its parent, of which the faces with the normals in @p faces hang, and
/// the edges with the directions in @p edges. Each argument has a bit for each direction.
int make_mask(const int dim, const int corner, const int faces, const int edges)
{
  int mask = 0;
  // Three nodes in each direction give a line of each kind.
  for (int d = 0; d < dim; ++d)
    for (int line = 0; line < power(3, dim - 1); ++line) {
      bool is_on_face = false, is_on_edge = edges >> d & 1;
      for (int e = 0, rest = line; e < dim; ++e)
        if (e != d) {
          const bool is_outermost = rest % 3 == 2 * (corner >> e & 1);
          is_on_face = is_on_face || (is_outermost && (faces >> e & 1));
          is_on_edge = is_on_edge && is_outermost;
          rest /= 3;
        }
      if (is_on_face || is_on_edge)
        mask |= 1 << HangingMask::line_bit(d, line, 3) | (corner >> d & 1)
                                                             << HangingMask::upper_half_bit(d);
    }
  return mask;
}

/// The transposed interpolation of @p values, for an n × n matrix @p to_lower_half.
template <class Pair>
std::vector<Pair> interpolate_transposed(std::vector<Pair> values, const int mask, const int dim,
                                         const int n, const std::vector<double> &to_lower_half)
{
  for (int d = dim - 1; d >= 0; --d) {
    const int stride = power(n, d);
    const bool is_upper = mask >> HangingMask::upper_half_bit(d) & 1;
    const std::vector<Pair> old = values;
    for (int line = 0; line < power(n, dim - 1); ++line) {
      if ((mask >> HangingMask::line_bit(d, line, n) & 1) == 0)
        continue;
      const auto node = [&](const int i) {
        return line / stride * stride * n + line % stride + (is_upper ? n - 1 - i : i) * stride;
      };
      for (int j = 0; j < n; ++j) {
        values[node(j)] = {};
        for (int i = 0; i < n; ++i)
          for (const int k : {0, 1})
            values[node(j)][k] += to_lower_half[i * n + j] * old[node(i)][k];
      }
    }
  }
  return values;
}
} // namespace

HangingPatterns::HangingPatterns(const int dim, const int degree)
{
  const int n = degree + 1;
  std::mt19937 random(0);
  std::uniform_real_distribution uniform(-1., 1.);
  for (int i = 0; i < power(n, dim); ++i)
    probes.push_back({uniform(random), uniform(random)});

  const std::vector<double> nodes = gauss_lobatto_points(n);
  std::vector<double> to_lower_half(n * n);
  for (int k = 0; k < n * n; ++k)
    to_lower_half[k] = lagrange_value(nodes, k % n, nodes[k / n] / 2);

  std::set<int> masks;
  for (int corner = 0; corner < 1 << dim; ++corner)
    for (int faces = 0; faces < 1 << dim; ++faces)
      for (int edges = 0; edges < (dim == 3 ? 8 : 1); ++edges)
        masks.insert(make_mask(dim, corner, faces, edges));
  masks.erase(0);

  for (const int mask : masks) {
    Pattern &pattern = patterns.emplace_back(Pattern{mask, {}});
    for (const Fingerprint &column : interpolate_transposed(probes, mask, dim, n, to_lower_half))
      pattern.columns.emplace_back(column, pattern.columns.size());
    std::ranges::sort(pattern.columns);
  }
}

int HangingPatterns::Pattern::find(const Fingerprint &fingerprint) const
{
  const std::pair<Fingerprint, int> lowest = {{fingerprint[0] - tolerance, 0}, 0};
  for (auto column = std::ranges::lower_bound(columns, lowest);
       column != columns.end() && column->first[0] < fingerprint[0] + tolerance; ++column)
    if (std::abs(column->first[1] - fingerprint[1]) < tolerance)
      return column->second;
  return -1;
}

int HangingPatterns::recognize(const std::span<int> entries,
                               const ConstraintMap<double> &constraints, const int zero) const
{
  // Unknowns in rows come first, since they tell the patterns apart.
  std::vector<std::pair<int, Fingerprint>> columns;
  std::unordered_map<int, std::size_t> column_of_dof;
  for (const bool in_rows : {true, false})
    for (std::size_t i = 0; i < entries.size(); ++i)
      if ((entries[i] < 0) == in_rows)
        constraints.for_each_unknown(entries[i], [&](const int dof, const double weight) {
          const auto [place, is_new] = column_of_dof.try_emplace(dof, columns.size());
          if (is_new)
            columns.push_back({dof, {}});
          for (const int k : {0, 1})
            columns[place->second].second[k] += weight * probes[i][k];
        });

  std::vector<int> sources;
  for (const Pattern &pattern : patterns) {
    sources.assign(entries.size(), zero);
    if (std::ranges::all_of(columns, [&](const auto &column) {
          const int node = pattern.find(column.second);
          return node >= 0 && std::exchange(sources[node], column.first) == zero;
        })) {
      std::ranges::copy(sources, entries.begin());
      return pattern.mask;
    }
  }
  return 0;
}
} // namespace Landau
