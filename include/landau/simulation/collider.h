#pragma once

#include <landau/simulation/settings.h>

#include <filesystem>
#include <memory>
#include <span>

namespace Landau
{
class Discretization;
class Term;

/// Collisions for a code that keeps its own f: plain arrays in SI units, on nodes that never
/// change.
///
/// It has the species, meshes, terms and time settings of a Case, with grids that fit the case's
/// vertex 0. It uses no MPI and writes no file. Kokkos must be initialized while it lives, and one
/// thread uses it at a time.
class Collider
{
public:
  /// Some vertices in the caller's memory.
  struct Vertices
  {
    int count = 0;
    /// f in s³/m⁶, as [vertex][unknown]; see Plasma::first_unknown().
    double *f = nullptr;
    /// Whether f and all arrays of its shape are in device memory. All others are on the host.
    bool is_on_device = false;
    /// For each vertex, a factor on all nodes, such as √(T / T of the case). Null stands for 1.
    const double *scale = nullptr;
    /// For each vertex, E_z in V/m. Null stands for that of the case.
    const double *electric_field = nullptr;
    /// In s, and the number of the first vertex, for the terms and profiles of the case.
    double time = 0;
    int first = 0;
  };

  /// All but the first mean that a vertex has kept its input.
  enum class Outcome
  {
    advanced,
    not_converged,
    /// Its grid cannot hold the result, so it needs another scale; see GridCheck.
    unfit_grid
  };

  explicit Collider(const Case &setup);

  /// From the file that `landau CASE.prm --prepare FILE.h5` writes.
  explicit Collider(const std::filesystem::path &prepared_case);
  ~Collider();

  const Plasma &plasma() const;
  const Discretization &discretization() const;

  /// The velocities in m/s of the unknowns of a species, at the scale 1. In 2V they are (v_⊥, 0,
  /// v_z).
  std::vector<Velocity> nodes(int species) const;

  void add_term(const std::shared_ptr<Term> &term);

  /// Sets f to @p states, given as [vertex][species].
  void initialize(const Vertices &vertices, std::span<const BiMaxwellian> states);

  /// Advances f by @p interval in s.
  [[nodiscard]] std::vector<Outcome> advance(const Vertices &vertices, double interval);

  /// As [vertex][species].
  std::vector<Moments> compute_moments(const Vertices &vertices);

  /// For a stepper of the caller's: M df/dt = C(f), and J is the derivative of C at f. M does not
  /// depend on the scale. These set @p dst to C(f) and to J src.
  void evaluate(double *dst, const Vertices &vertices);
  void apply_jacobian(double *dst, const double *src, const Vertices &vertices);

  /// These replace Vertices::f by M or M⁻¹ times it.
  void apply_mass(const Vertices &vertices);
  void apply_inverse_mass(const Vertices &vertices);

private:
  struct State;
  std::unique_ptr<State> state;
};
} // namespace Landau
