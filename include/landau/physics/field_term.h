#pragma once

#include <landau/physics/term.h>

namespace Landau
{
/// Acceleration by the electric field: K_z = q E / m.
class FieldTerm : public Term
{
public:
  bool is_reentrant() const override { return true; }
  Account account() const override { return Account::field; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override;
};
} // namespace Landau
