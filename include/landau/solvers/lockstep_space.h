#pragma once

#include <landau/solvers/nonlinear_problem.h>

#include <functional>
#include <vector>

namespace Landau
{
/// A number for each system of a tile, on the host. Comparisons give 1 and 0.
class SystemScalars
{
public:
  SystemScalars() = default;
  explicit SystemScalars(std::vector<double> values) : values(std::move(values)) {}

  double operator[](const std::size_t i) const { return values[i]; }

  std::vector<double> values;

  /// function(i) for each system i.
  template <class Function>
  SystemScalars map(const Function &function) const
  {
    std::vector<double> result(values.size());
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = function(i);
    return SystemScalars(std::move(result));
  }

  using Self = SystemScalars;
  Self operator+(const Self &b) const { return combine(b, std::plus<>()); }
  Self operator-(const Self &b) const { return combine(b, std::minus<>()); }
  Self operator*(const Self &b) const { return combine(b, std::multiplies<>()); }
  Self operator/(const Self &b) const { return combine(b, std::divides<>()); }
  Self operator<=(const Self &b) const { return combine(b, std::less_equal<>()); }
  Self operator>(const Self &b) const { return combine(b, std::greater<>()); }
  Self operator&&(const Self &b) const { return combine(b, std::logical_and<>()); }
  Self operator*(const double b) const { return combine(b, std::multiplies<>()); }
  Self operator==(const double b) const { return combine(b, std::equal_to<>()); }
  Self operator<(const double b) const { return combine(b, std::less<>()); }
  Self operator>(const double b) const { return combine(b, std::greater<>()); }
  Self operator>=(const double b) const { return combine(b, std::greater_equal<>()); }
  Self operator!() const { return *this == 0.; }

  friend Self select(const Self &mask, const Self &if_true, const Self &if_false)
  {
    return mask.map([&](std::size_t i) { return mask[i] != 0 ? if_true[i] : if_false[i]; });
  }

  friend Self square_root(const Self &x)
  {
    return x.map([&](std::size_t i) { return std::sqrt(x[i]); });
  }

private:
  template <class Operation>
  Self combine(const Self &b, const Operation &operation) const
  {
    return map([&](std::size_t i) { return operation(values[i], b[i]); });
  }

  template <class Operation>
  Self combine(const double b, const Operation &operation) const
  {
    return map([&](std::size_t i) { return operation(values[i], b); });
  }
};

/// A matrix or a preconditioner for the methods of krylov.h on a LockstepSpace.
struct TileMap
{
  static constexpr bool has_transpose = false;
  std::function<void(Vector dst, Vector src)> vmult;
};

/// The vector space of krylov.h for a tile that the host drives in lockstep, one kernel for each
/// operation. It suits operators that are matrix products over the tile.
class LockstepSpace
{
public:
  using Scalar = SystemScalars;
  using Vector = Landau::Vector;

  /// Inner products are those of residuals: row i of block b has the weight
  /// block_weights(b, vertex) / blocks.row_weights[i].
  void reinit(const Blocks &blocks, ConstVector block_weights, const Columns &columns,
              int n_vectors);

  Vector work(const int i) const { return storage.from(i * blocks.n_rows); }
  Scalar constant(const double x) const { return Scalar(std::vector<double>(columns.count, x)); }
  static bool any(const Scalar &mask);

  Scalar dot(const ConstVector a, const ConstVector b) const { return sum_products(a, b, false); }
  Scalar inner(const ConstVector a, const ConstVector b) const { return sum_products(a, b, true); }
  void update(Vector y, const Scalar &beta, const Scalar &alpha, ConstVector x) const;
  void assign(Vector y, const Scalar &alpha, ConstVector x) const;

  /// y = beta y + alpha x, where a missing @p beta leaves y unread.
  void combine(Vector y, ConstVector beta, ConstVector alpha, ConstVector x) const;

  Scalar sum_products(ConstVector a, ConstVector b, bool is_weighted) const;

private:
  ConstVector upload(int row, const Scalar &scalars) const;

  Blocks blocks;
  ConstVector block_weights;
  Columns columns;
  Vector storage, scalars;
  Workspace<double> workspace{"Landau::LockstepSpace::vectors"};
};
} // namespace Landau
