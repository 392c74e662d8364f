#pragma once

#include <landau/physics/background.h>
#include <landau/physics/coefficients.h>
#include <landau/physics/tile.h>

#include <limits>
#include <optional>

namespace Landau
{
/// A contribution to ∂f/∂t = ∇·(D ∇f − K f) − ν f + S.
///
/// A term adds to the coefficients of a whole tile in one call, and the library's kernels consume
/// the sum. PointwiseTerm makes a term from a formula.
class Term
{
public:
  virtual ~Term() = default;

  /// Whether threads may call it at once for different tiles, as they may if it keeps no work
  /// space. Otherwise a step takes one tile at a time.
  virtual bool is_reentrant() const { return false; }

  /// Where the ledger books its fixed coefficients. The others count as Account::terms.
  virtual Account account() const { return Account::terms; }

  /// Once a step, before any coefficients: may change the rows of Tile::electric_field.
  virtual void adjust_field(Vector /*field*/, const Discretization &, const Tile &) {}

  /// Once a step: adds what does not depend on the unknown f.
  virtual void add_fixed_coefficients(Coefficients &, const Discretization &, const Tile &) {}

  /// At each iterate: adds what depends on f. Discretization::compute_moments() gives its moments.
  virtual void add_coefficients(Coefficients &, const Discretization &, const Tile &,
                                ConstVector /*f*/)
  {
  }

  /// Adds the derivative of add_coefficients() at f in a direction.
  virtual void add_linearization(Coefficients &, const Discretization &, const Tile &,
                                 ConstVector /*f*/, ConstVector /*direction*/)
  {
  }

  /// Lowers #n_vertices to the length of an array that the term reads.
  void reads(const PerVertex &values)
  {
    if (values.values.size() > 0)
      n_vertices = std::min(n_vertices, values.values.extent_int(0));
  }

  /// It has data for the vertices below this number, and others are refused.
  int n_vertices = std::numeric_limits<int>::max();

  /// The particles whose collisions it stands for, so that preconditioners can model them.
  std::optional<Background> background;
};
} // namespace Landau
