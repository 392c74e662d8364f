#pragma once

namespace Landau
{
enum class Scheme
{
  /// Twice the result of two half steps of backward Euler, less that of a whole one. It is L-stable
  /// and of second order.
  extrapolated_euler,
  backward_euler,
  /// In the form of the implicit midpoint rule. It is of second order, but damps no fast mode.
  crank_nicolson
};
} // namespace Landau
