#pragma once

#include <landau/matrix_free/constraint_rows.h>

#include <array>
#include <span>

namespace Landau
{
/// Recognizes the constraints of a cell as one of the interpolations of hanging_nodes.h.
///
/// The constraints are a matrix R from unknowns to the cell's nodes. They fit the interpolation H
/// if each column of R is a column of H. Columns are compared by their products with two random
/// vectors. This needs no neighbours or orientations, and what does not fit stays a general row.
class HangingPatterns
{
public:
  HangingPatterns(int dim, int degree);

  /// If the @p entries of a cell's nodes fit a pattern, replaces them by what the interpolation
  /// reads, with @p zero for nothing, and returns its mask. Otherwise returns 0.
  int recognize(std::span<int> entries, const ConstraintMap<double> &constraints, int zero) const;

private:
  using Fingerprint = std::array<double, 2>;

  struct Pattern
  {
    /// The node whose column has this fingerprint, or −1.
    int find(const Fingerprint &fingerprint) const;

    int mask;
    /// The fingerprint and node of each column, sorted.
    std::vector<std::pair<Fingerprint, int>> columns;
  };

  std::vector<Fingerprint> probes;
  std::vector<Pattern> patterns;
};
} // namespace Landau
