#pragma once

#include <landau/simulation/conservation.h>

#include <array>
#include <iosfwd>
#include <string>

namespace Landau
{
/// What a run did, over all ranks. A continued run counts only its own steps.
struct Summary
{
  int n_vertices = 0;
  int n_ranks = 1;
  int n_steps = 0;
  /// Vertices that stayed behind.
  int n_failed = 0;
  /// The time reached, in s.
  double time = 0;

  double setup_seconds = 0;
  /// All of the time loop but its output: solves, checks and moves of grids.
  double stepping_seconds = 0;
  double output_seconds = 0;

  ConservationErrors errors;
  /// Vertex-steps that converged on each Rung.
  std::array<std::int64_t, 3> n_solved = {};
  /// The steps into which the vertices cut those.
  std::int64_t n_substeps = 0;
  std::int64_t n_evaluations = 0;
  std::int64_t n_grid_moves = 0;
  int n_mesh_changes = 0;

  /// Why the run stopped early; empty if it did not.
  std::string failure;

  double vertex_steps_per_second() const;

  /// The contents of summary.json.
  std::string to_json() const;
};

/// The closing table, with the footprints of vertex 0 at the start and at the end.
void print_summary(std::ostream &out, const Summary &summary, const Plasma &plasma,
                   const std::vector<Footprint> &first, const std::vector<Footprint> &last);

/// A line of progress, with the temperatures of the first few species at vertex 0.
void print_progress(std::ostream &out, int step, double time, const Plasma &plasma,
                    const std::vector<Footprint> &footprints);
} // namespace Landau
