#pragma once

#include <landau/physics/coefficients.h>
#include <landau/physics/tile.h>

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
};
} // namespace Landau
