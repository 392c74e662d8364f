#pragma once

#include <landau/simulation/settings.h>
#include <landau/simulation/survey.h>

namespace Landau
{
/// How far a run has come.
struct Clock
{
  int step = 0;
  /// In s.
  double time = 0;
  /// In 1/s: the largest_change() of the last step, over its length.
  double change_rate = 0;
};

/// Chooses the steps of a run, which all vertices take together. Between them grids move, meshes
/// adapt and results are written.
///
/// A given step is taken as given. Otherwise steps start as a share of the shortest time scale, and
/// then stay below a share of the time since the start, or since a source was switched. They are
/// also short enough for no temperature to change by more than about 4%. Backward Euler then
/// follows exp(−t/τ) to 0.7% of its initial value for every slower τ at once. The extrapolated
/// scheme takes longer ones, which each vertex cuts as it needs. Towards a steady state they grow
/// 16-fold, up to a quarter of the end time.
///
/// Steps land on output times, on the knots of the field and on the switches of sources.
class StepControl
{
public:
  struct Step
  {
    double size;
    /// The time at its end: for the last step exactly TimeSettings::end.
    double end;
  };

  /// @p shortest_time matters only if @p run gives no step.
  StepControl(const Settings &run, double shortest_time);

  Step next(const Clock &clock) const;

private:
  TimeSettings settings;
  double first_step, elapsed_fraction;
  /// Ascending.
  std::vector<double> switches, stops;
};

/// The shortest time in which collisions or the field change an initial state of @p vertices.
///
/// With σ² = T/m and w² = σ_a² + σ_b², species b scatters or slows species a at the rate
///
///     (2/3) √(2/π) Γ_ab n_b / (m_a² w) × max(1/σ_a², (1 + m_a/m_b)/w²).
double shortest_time_scale(const Settings &settings, const VertexRange &vertices);

/// The largest relative change of a temperature, or of a drift against the thermal speed, and if
/// asked of a density.
double largest_change(const Footprints &before, const Footprints &after, bool with_density = false);
} // namespace Landau
