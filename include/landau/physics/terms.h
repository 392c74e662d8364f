#pragma once

#include <landau/physics/background.h>
#include <landau/physics/bump.h>

#include <memory>

/// @file
/// The terms that come with Landau, for BatchOperator::add_term(). Units are SI with temperatures
/// in eV, species count as in Plasma::species, and vertices from Batch::first_vertex.

namespace Landau
{
class Term;

/// In a relativistic plasma the Maxwellian must be cold: the error is of the order T/mc².
std::shared_ptr<Term> make_background(const Plasma &plasma, const Background &background);

/// Adds Bump::density particles per m³ and second, from time @p start to @p stop. There is one of
/// the @p bumps for all vertices, or one for each. That rate is exact on any mesh that sees the
/// bump.
std::shared_ptr<Term> make_source(int species, const std::vector<Bump> &bumps, double start = 0,
                                  double stop = HUGE_VAL);

/// Removes particles of all velocities at this @p rate in 1/s.
std::shared_ptr<Term> make_loss(int species, const PerVertex &rate);

/// The outer over the inner radius of the shell that absorbs an outflow.
inline constexpr double outflow_margin = 1.25;

/// Removes the particles that leave the sphere of this @p speed, on Account::outflow. The grid must
/// reach outflow_margin times as far.
std::shared_ptr<Term> make_outflow(int species, double speed);

/// The factor of a field at a time.
struct Knot
{
  double time, factor;
};

/// Multiplies the field by the broken line through @p knots, which is constant beyond its ends.
std::shared_ptr<Term> make_waveform(const std::vector<Knot> &knots);

/// Sets E_z = J/σ, with Spitzer's conductivity for the present electrons and ions. @p
/// background_ions is the Σ n Z² of those that are no species.
std::shared_ptr<Term> make_ohms_law(int electrons, const PerVertex &current_density,
                                    const PerVertex &background_ions = {});

/// The reaction to synchrotron radiation in a magnetic field along z, in T.
std::shared_ptr<Term> make_synchrotron(const PerVertex &magnetic_field);

/// Rosenbluth and Putvinski's source of knock-on electrons with a kinetic energy above @p
/// least_energy in eV, in a relativistic plasma.
std::shared_ptr<Term> make_avalanche(int electrons, double least_energy);
} // namespace Landau
