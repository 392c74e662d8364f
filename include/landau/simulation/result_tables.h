#pragma once

#include <landau/simulation/case_terms.h>
#include <landau/simulation/output_directory.h>
#include <landau/simulation/step_control.h>

namespace Landau
{
/// The CSV files of a run; see doc/program.md. Numbers have 17 digits.
class ResultTables
{
public:
  ResultTables(const Settings &settings, BatchOperator &batch_operator, const CaseTerms &terms);

  /// Writes the headers.
  void start() const;

  /// Appends the rows of each vertex of @p batch.
  void append(const Batch &batch, const Clock &clock) const;

private:
  class Lines;

  void append_moments(const Batch &batch, const Conditions &conditions, Lines lines) const;
  void append_ledger(const Batch &batch, Lines lines) const;
  void append_exchange(const Batch &batch, const Conditions &conditions, Lines lines) const;

  const Settings &settings;
  BatchOperator &batch_operator;
  const Plasma &plasma;
  const CaseTerms &terms;
  OutputDirectory directory;
  /// Whether anything but collisions acts.
  bool has_ledger;
};
} // namespace Landau
