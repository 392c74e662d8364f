#pragma once

#include <landau/simulation/survey.h>

namespace Landau
{
/// The largest relative defects that one step of one vertex has left in its balances: the change,
/// less the gains in its ledger. What the ledger holds counts towards the size of a quantity.
struct ConservationErrors
{
  /// Of each species' density, against that density.
  double density = 0;
  /// Of the total momentum, against Σ √(2 m n W) over the species.
  double momentum = 0;
  /// Of the total energy, against itself.
  double energy = 0;
};

/// Checks the balances of each step, and keeps the largest errors.
class ConservationMonitor
{
public:
  using Ledger = DeviceView<const double **>;

  explicit ConservationMonitor(const Plasma &plasma);

  void record(const Footprints &before, const Footprints &after, const Ledger &old_ledger,
              const Ledger &ledger);

  const ConservationErrors &errors() const { return largest; }

private:
  DeviceView<double *> masses;
  ConservationErrors largest;
};
} // namespace Landau
