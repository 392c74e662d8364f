#include <landau/base/error.h>
#include <landau/solvers/batch_report.h>

#include <algorithm>

namespace Landau
{
int BatchReport::count(const Status status) const
{
  return static_cast<int>(std::ranges::count(systems, status, &SystemReport::status));
}

std::string BatchReport::summary() const
{
  std::ostringstream line;
  line << systems.size() << (systems.size() == 1 ? " system" : " systems");
  for (const Status status : {Status::converged, Status::iteration_limit, Status::diverged,
                              Status::breakdown, Status::not_finite})
    if (count(status) > 0)
      line << "; " << count(status) << ' ' << describe(status);
  if (systems.empty())
    return line.str();
  double largest = 0;
  for (const SystemReport &system : systems)
    largest = std::max(largest, system.residual);
  const auto [fewest, most] = std::ranges::minmax_element(systems, {}, &SystemReport::n_iterations);
  line.precision(2);
  line << "; " << fewest->n_iterations << " to " << most->n_iterations
       << " iterations; residuals up to " << largest;
  return line.str();
}

void BatchReport::require_converged() const
{
  for (std::size_t i = 0; i < systems.size(); ++i)
    if (const SystemReport &system = systems[i]; system.status != Status::converged)
      fail("The solver of system ", i, " ", describe(system.status), " after ", system.n_iterations,
           " iterations.",
           system.status == Status::breakdown && system.n_iterations == 0
               ? " Its matrix or its diagonal is singular."
               : "");
}
} // namespace Landau
