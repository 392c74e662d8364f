#pragma once

#include <landau/simulation/batch_stepper.h>
#include <landau/simulation/scheme.h>

namespace Landau
{
/// Advances the vertices of a batch over an interval, each in steps of its own, in the caller's
/// memory.
///
/// All schemes combine backward Euler steps between physical states. So they conserve what those
/// do, and keep their order although a step holds Coulomb logarithms and other coefficients fixed.
class TimeIntegrator
{
public:
  struct AdditionalData
  {
    Scheme scheme = Scheme::extrapolated_euler;
    /// With Scheme::extrapolated_euler, bounds the difference of its two results in each step: for
    /// each species, relative and in the mass norm. A thousandth of it bounds the share of a
    /// species that their combination makes negative. Otherwise, or without it, an interval is one
    /// step.
    std::optional<double> accuracy = 1e-3;
  };

  explicit TimeIntegrator(BatchStepper &stepper);
  TimeIntegrator(BatchStepper &stepper, const AdditionalData &data);

  /// Advances each vertex by its @p interval in s. One that fails keeps its input, and so does one
  /// that @p is_chosen, unless empty, leaves out.
  [[nodiscard]] StepReport advance(const Batch &batch, const PerVertex &interval,
                                   const Conditions &conditions = {},
                                   std::vector<bool> is_chosen = {});

private:
  /// The vertices that try a step, and what becomes of them.
  struct Attempt
  {
    std::vector<bool> is_running;
    std::vector<double> time, step;
    std::span<VertexReport> reports;
  };

  void advance_slab(const Batch &batch, const PerVertex &interval, const Conditions &conditions,
                    std::vector<bool> is_pending, std::span<VertexReport> reports);

  /// Leaves the step from @p state as 2 × @p fine − @p coarse.
  void try_step(Attempt &attempt, const Batch &state, const Batch &coarse, const Batch &fine,
                const Batch &guess, const Conditions &conditions);

  /// Backward Euler over a @p fraction of the step, from the fraction @p start on.
  void solve(Attempt &attempt, const Batch &batch, double start, double fraction,
             Conditions conditions, const BatchStepper::Guess &guess = {});

  BatchStepper &stepper;
  AdditionalData data;
  DeviceView<double *> storage;
};
} // namespace Landau
