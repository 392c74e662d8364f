#pragma once

#include <support/slow_basis.h>

#include <landau/matrix_free/point_functor.h>

namespace Landau::Testing
{
/// (φ, (3 + x) u) + (∇φ, ∇u + y u e_x), which is not symmetric.
struct Transport
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values | EvaluationFlags::gradients;
  static constexpr unsigned integration_flags = evaluation_flags;

  template <class Evaluator>
  LANDAU_INLINE void operator()(Evaluator *phi, const int q) const
  {
    const auto x = phi->get_quadrature_point(q);
    const auto u = phi->get_value(q);
    auto flux = phi->get_gradient(q);
    if constexpr (Evaluator::n_components == 1)
      flux[0] += x[1] * u;
    else
      for (int c = 0; c < Evaluator::n_components; ++c)
        flux[c][0] += x[1] * u[c];
    phi->submit_gradient(flux, q);
    phi->submit_value((3 + x[0]) * u, q);
  }
};

inline std::vector<double> slow_transport(const std::vector<SlowPoint> &points,
                                          const std::vector<double> &src)
{
  std::vector<double> dst(src.size());
  for (const SlowPoint &point : points) {
    SlowPoint::Shape u = point.interpolate(src);
    u.gradient[0] += point.x[1] * u.value;
    point.test(dst, (3 + point.x[0]) * u.value, u.gradient);
  }
  return dst;
}
} // namespace Landau::Testing
