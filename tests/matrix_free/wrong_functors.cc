// This must not compile. Its test reads the compiler's messages.

#include <landau/matrix_free/operator.h>

#ifdef LANDAU_COMPILE_MISTAKES
namespace Landau::Testing
{
struct WithoutFlags
{
  LANDAU_INLINE void operator()(FEEvaluation<2, 1> *, int) const {}
};

struct WithoutThePoint
{
  static constexpr unsigned evaluation_flags = EvaluationFlags::values;
  static constexpr unsigned integration_flags = EvaluationFlags::values;
  LANDAU_INLINE void operator()(FEEvaluation<2, 1> *) const {}
};

void use(const MatrixFree<2, 1> &data, DeviceView<double *> &x, DeviceView<double *> &y)
{
  Operator<MatrixFree<2, 1>, WithoutFlags>().vmult(y, x);
  Operator<MatrixFree<2, 1>, WithoutThePoint>().vmult(y, x);
  data.cell_loop(WithoutThePoint(), x, y);
}
} // namespace Landau::Testing
#endif
