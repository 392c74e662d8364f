#pragma once

#include <landau/physics/constants.h>
#include <landau/simulation/batch_operator.h>

#include <cmath>

namespace Landau::Testing
{
/// Raises @p largest to |x|, or makes it NaN for good.
inline void keep_largest(double &largest, const double x)
{
  if (std::abs(x) > largest || std::isnan(x))
    largest = std::abs(x);
}

/// A density against itself, an energy against the total, and a momentum against √(2 m n W).
inline double moment_error(const Moments &found, const Moments &expected, const double mass)
{
  const double energy = expected.energy();
  double error = 0;
  keep_largest(error, found.density / expected.density - 1);
  keep_largest(error, (found.momentum_vector() - expected.momentum_vector()).norm() /
                          std::sqrt(2 * mass * expected.density * energy));
  keep_largest(error, (found.parallel_energy - expected.parallel_energy) / energy);
  keep_largest(error, (found.perpendicular_energy - expected.perpendicular_energy) / energy);
  return error;
}

/// The largest relative defect of a density, the momentum or the energy at any vertex, over a step
/// with the given step × field.
inline double conservation_error(const Plasma &plasma, const std::vector<Moments> &before,
                                 const std::vector<Moments> &after, const Velocity &impulse = {})
{
  double error = 0;
  for (std::size_t first = 0; first < before.size(); first += plasma.n_species()) {
    Velocity momentum = {};
    double energy = 0, momentum_scale = 0, energy_scale = 0;
    for (int a = 0; a < plasma.n_species(); ++a) {
      const Moments &old = before[first + a], &now = after[first + a];
      const double mass = plasma.species[a].mass;
      const Velocity kick = impulse * (plasma.species[a].charge * Constants::elementary_charge);
      keep_largest(error, now.density / old.density - 1);
      momentum = momentum + now.momentum_vector() - old.momentum_vector() - kick * now.density;
      energy += now.energy() - old.energy() - kick * now.momentum_vector() / mass;
      momentum_scale += std::sqrt(2 * mass * old.density * old.energy());
      energy_scale += old.energy();
    }
    keep_largest(error, momentum.norm() / momentum_scale);
    keep_largest(error, energy / energy_scale);
  }
  return error;
}

/// The largest relative difference in the mass norm, over vertices and species.
inline double mass_norm_error(BatchOperator &op, const BatchOperator::Values &found,
                              const BatchOperator::Values &expected)
{
  const Plasma &plasma = op.plasma();
  const auto squares = [&](const std::vector<double> &x) {
    const auto src = allocate<double **>("Landau::test", found.extent(0), found.extent(1));
    const auto dst = allocate<double **>("Landau::test", found.extent(0), found.extent(1));
    copy_to_device(src.data(), x.data(), x.size());
    op.apply_mass(dst, src);
    const std::vector<double> weighted = to_host(dst);
    std::vector<double> sums(found.extent(0) * plasma.n_species());
    for (std::size_t block = 0, i = 0; block < sums.size(); ++block)
      for (int k = 0; k < plasma.mesh_of(block % plasma.n_species()).n_dofs; ++k, ++i)
        sums[block] += x[i] * weighted[i];
    return sums;
  };
  std::vector<double> difference = to_host(found);
  std::ranges::transform(difference, to_host(expected), difference.begin(), std::minus());
  const std::vector<double> errors = squares(difference), sizes = squares(to_host(expected));
  double error = 0;
  for (std::size_t block = 0; block < sizes.size(); ++block)
    keep_largest(error, std::sqrt(errors[block] / sizes[block]));
  return error;
}
} // namespace Landau::Testing
