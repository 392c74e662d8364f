#pragma once

#include <landau/simulation/survey.h>

namespace Landau
{
/// The largest relative defects that one step of one vertex has left in its balances.
struct ConservationErrors
{
  /// Of each species' density, against that density.
  double density = 0;
  /// Of P = P_old + Δt E Σ q n, against Σ √(2 m n W) over the species.
  double momentum = 0;
  /// Of W = W_old + Δt E·J, with the current at the end of the step, against W.
  double energy = 0;
};

/// Checks the balances of each step, and keeps the largest errors.
class ConservationMonitor
{
public:
  explicit ConservationMonitor(const Plasma &plasma);

  void record(const Footprints &before, const Footprints &after, double step,
              const Conditions &conditions);

  const ConservationErrors &errors() const { return largest; }

  /// In SI units.
  struct Particle
  {
    double mass, charge;
  };

private:
  DeviceView<Particle *> particles;
  ConservationErrors largest;
};
} // namespace Landau
