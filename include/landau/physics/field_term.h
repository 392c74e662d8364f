#pragma once

#include <landau/physics/term.h>

namespace Landau
{
/// Acceleration by the electric field: K_z = q E / m.
class FieldTerm : public Term
{
public:
  Account account() const override { return Account::field; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override;
};
} // namespace Landau
