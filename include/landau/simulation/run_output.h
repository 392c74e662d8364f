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

  /// Starts the tables with the state that the run starts from, unless they are to go on.
  void write_first(const Clock &clock, bool has_tables) const;

  /// Writes the rows and hands over the f that are due after a step, but not of this rank's @p
  /// rejected vertices.
  void write_step(const Clock &clock, const std::vector<int> &rejected, bool is_last) const;

  bool is_checkpoint_due(const Clock &clock, double seconds_since_last) const;
  void write_checkpoint(const Clock &clock) const;

  /// Keeps a state in which some vertices have stayed behind.
  void write_stopped(const Clock &clock, const std::vector<int> &rejected) const;

  void finish_observing() const;

private:
  void write_rows(const Clock &clock, const std::vector<int> &rejected = {}) const;
  void observe(const Clock &clock, const std::vector<int> &rejected = {}) const;

  const Case &setup;
  const OutputSettings &settings;
  ResultTables tables;
  Batch batch;
  Observer *observer;
  OutputDirectory directory;
  Communicator communicator;
};
} // namespace Landau
