#pragma once

#include <landau/simulation/communicator.h>
#include <landau/simulation/result_tables.h>

namespace Landau
{
/// Receives f at the steps and vertices that OutputSettings chooses, on the rank that has it.
class Observer
{
public:
  virtual ~Observer() = default;

  /// @p values are the vertex's F, and @p velocity_scales the s of its grids; see Batch.
  virtual void observe(const Clock &clock, int vertex, std::span<const double> values,
                       std::span<const double> velocity_scales) = 0;

  /// Called once after the last observation, also when the run stops early.
  virtual void finish() = 0;
};

/// Decides which steps and vertices of a run are written, and writes them. All calls are
/// collective.
class RunOutput
{
public:
  /// @p batch is this rank's share of the vertices. @p observer may be null.
  RunOutput(const Case &setup, BatchOperator &batch_operator, const CaseTerms &terms, Batch batch,
            Observer *observer);

  /// Starts the moment table with the state that the run starts from.
  void write_first(const Clock &clock) const;

  /// Writes what is due after a step that is not the last.
  void write_step(const Clock &clock) const;

  void write_last(const Clock &clock) const;

  /// Keeps the state after a step that was not accepted for some vertices, of which this rank has
  /// the @p rejected. They get no rows and are not observed.
  void write_stopped(const Clock &clock, const std::vector<int> &rejected) const;

private:
  void write_moments(const Clock &clock, const std::vector<int> &rejected = {}) const;
  void observe(const Clock &clock, const std::vector<int> &rejected = {}) const;
  void finish_observing() const;

  const Case &setup;
  const OutputSettings &settings;
  ResultTables tables;
  Batch batch;
  Observer *observer;
  OutputDirectory directory;
  Communicator communicator;
};
} // namespace Landau
