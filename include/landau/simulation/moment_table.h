#pragma once

#include <landau/simulation/step_control.h>

#include <filesystem>

namespace Landau
{
/// Starts moments.csv with its header.
void start_moment_table(const std::filesystem::path &path, int dimension);

/// Appends a row for each species at each vertex of @p batch. Numbers have 17 digits.
void append_moments(const std::filesystem::path &path, BatchOperator &batch_operator,
                    const Batch &batch, const Clock &clock);
} // namespace Landau
