#pragma once

#include <landau/base/simd.h>

namespace Landau
{
/// A number at each quadrature point, such as a coefficient. Copies share their entries, so a
/// functor holds one by value.
template <class Number>
class PointValues
{
public:
  PointValues() = default;

  /// As [pack][point][lane].
  explicit PointValues(DeviceView<Number *> values) : values(std::move(values)) {}

  /// For an index from local_q_point_id().
  LANDAU_INLINE Simd<Number> &operator[](const std::size_t id) const
  {
    return reinterpret_cast<Simd<Number> *>(values.data())[id];
  }

  /// At point @p q of an FEEvaluation.
  template <class Evaluator>
  LANDAU_INLINE Simd<Number> &operator()(const Evaluator *phi, const int q) const
  {
    return (*this)[Evaluator::data_type::local_q_point_id(phi->get_current_cell_index(), q)];
  }

  DeviceView<Number *> values;
};
} // namespace Landau
