#include <landau/base/error.h>
#include <landau/simulation/step_report.h>

#include <algorithm>

namespace Landau
{
int StepReport::n_failed() const
{
  return static_cast<int>(
      std::count_if(vertices.begin(), vertices.end(),
                    [](const VertexReport &v) { return v.status != Status::converged; }));
}

int StepReport::n_solved_by(const Rung rung) const
{
  return static_cast<int>(
      std::count_if(vertices.begin(), vertices.end(), [&](const VertexReport &v) {
        return v.status == Status::converged && v.rung == rung;
      }));
}

void StepReport::require_converged(const int first_vertex) const
{
  for (std::size_t i = 0; i < vertices.size(); ++i)
    if (const Status status = vertices[i].status; status != Status::converged)
      fail("The step failed at vertex ", first_vertex + i, ": the solver ", describe(status),
           ". The vertex keeps its values. ",
           status == Status::not_finite
               ? "Look for a NaN or an infinity in its input."
               : "Try a shorter step, a looser tolerance, or a grid that fits it better.");
}
} // namespace Landau
