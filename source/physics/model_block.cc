#include <landau/physics/constants.h>
#include <landau/physics/maxwellian_diffusion.h>
#include <landau/physics/model_block.h>

#include <cmath>

namespace Landau
{
namespace
{
/// σ_b²/σ_a² of the slower kind of partner.
constexpr double slower_variance = 0.12;

/// The numbers of a model, in mesh coordinates. Strengths are step × Γ_ab n_b/(m_a² s³), with that
/// of a faster partner times σ_a/σ_b.
struct Model
{
  /// The shares keep D at large v for slower partners, and at v = 0 for faster ones.
  LANDAU_INLINE void add_partner(const double strength, const double its_variance)
  {
    const double y = its_variance / variance;
    if (y > 1) {
      const double at_origin = strength / std::sqrt(y);
      equal += at_origin / y;
      faster += at_origin * (1 - 1 / y);
    } else if (y > slower_variance) {
      equal += strength * (y - slower_variance) / (1 - slower_variance);
      slower += strength * (1 - y) / (1 - slower_variance);
    } else {
      slower += strength * y / slower_variance;
      at_rest += strength * (1 - y / slower_variance);
    }
  }

  double variance = 0, equal = 0, slower = 0, at_rest = 0, faster = 0, kick = 0;
};

/// Rounds the numbers of a Model one after the other, or reads them from a key.
class Rounding
{
public:
  LANDAU_INLINE explicit Rounding(const ModelKey key = -1)
      : key(key < 0 ? 0 : key), is_reading(key >= 0)
  {
  }

  /// Each strength is measured against the least that would be noticed beside the mass matrix on
  /// the finest cells, or beside collisions with equals.
  LANDAU_INLINE Model operator()(const Model &exact, const SpeciesLayout &layout)
  {
    Model model;
    model.variance =
        layout.nominal_variance *
        std::exp2(level(4, variance_steps * std::log2(exact.variance / layout.nominal_variance)) /
                  variance_steps);
    const double spacing = std::sqrt(layout.min_variance);
    const double least = 0.2 * std::sqrt(model.variance) * layout.min_variance;
    model.equal = strength(5, exact.equal, least);
    model.at_rest = strength(3, exact.at_rest, std::max(least, 0.3 * model.equal));
    model.slower = strength(2, exact.slower, std::max(least, 0.3 * model.equal));
    model.faster = strength(1, exact.faster, std::max(least, 0.03 * model.equal));
    model.kick = strength(0, exact.kick, std::max(spacing, 0.1 * model.equal / model.variance));
    return model;
  }

  ModelKey key;

private:
  /// Levels for a factor of two.
  static constexpr double variance_steps = 3, strength_steps = 2;

  /// Field @p position of the key holds a level from −511 to 511; a NaN gets the lowest.
  LANDAU_INLINE double level(const int position, const double exact)
  {
    if (!is_reading)
      key |= static_cast<ModelKey>(exact > -511 ? std::min(exact, 511.) + 512.5 : 1)
             << 10 * position;
    return static_cast<double>((key >> 10 * position & 1023) - 512);
  }

  LANDAU_INLINE double strength(const int position, const double exact, const double least)
  {
    const double steps = strength_steps * std::log2(1 + std::abs(exact) / least);
    const double rounded = level(position, std::isfinite(steps) ? std::copysign(steps, exact) : 0);
    return std::copysign(least * (std::exp2(std::abs(rounded) / strength_steps) - 1), rounded);
  }

  bool is_reading;
};
} // namespace

void compute_model_keys(const Rows<ModelKey> keys, const Discretization &discretization,
                        const Tile &tile, const ConstVector acceleration)
{
  const Discretization::Data data = discretization.data;
  const bool is_coupled = discretization.plasma.collisions != Collisions::test_particle;
  for_each_index(
      "Landau::compute_model_keys", data.n_species * tile.columns.count,
      KOKKOS_LAMBDA(const int index) {
        const int a = index / tile.columns.count, vertex = index % tile.columns.count;
        const SpeciesLayout &self = data.species[a];
        const double scale = tile.scales(self.grid, vertex), step = tile.step(0, vertex);
        const double factor = step * Constants::coulomb_strength * self.charge * self.charge /
                              (self.mass * self.mass * scale * scale * scale);
        Model model = {.variance =
                           tile.thermal(Thermal::n_rows * a + Thermal::parallel_variance, vertex),
                       .kick = acceleration ? step * acceleration(3 * a + 2, vertex) : 0};
        for (int b = 0; b < data.n_species && is_coupled; ++b) {
          const SpeciesLayout &other = data.species[b];
          const ConstVector state = tile.thermal.from(Thermal::n_rows * b);
          const double ratio = tile.scales(other.grid, vertex) / scale;
          model.add_partner(factor * other.charge * other.charge *
                                tile.coulomb_logarithms(a * data.n_species + b, vertex) *
                                state(Thermal::density, vertex),
                            ratio * ratio * state(Thermal::parallel_variance, vertex));
        }
        for (int b = 0; b < tile.n_backgrounds; ++b) {
          const ConstVector rows = tile.backgrounds.from((data.n_species + 1) * b);
          model.add_partner(factor * rows(a, vertex),
                            rows(data.n_species, vertex) / (scale * scale));
        }
        Rounding rounding;
        rounding(model, self);
        keys(a, vertex) = rounding.key;
      });
}

HostMatrix assemble_model_block(const ModelKey key, const SpeciesLayout &layout,
                                const GridQuadrature &grid)
{
  const Model model = Rounding(key)({}, layout);
  const double uniform = model.faster * 2 / 3 * std::sqrt(2 / (Constants::pi * model.variance));
  const int dim = grid.mesh.dim, n_local = grid.mesh.dofs_per_cell();
  HostMatrix block(layout.n_rows, layout.n_rows);
  for (int cell = 0; cell < grid.mesh.n_cells(); ++cell) {
    // Each point has a row for the value, and one for each component of the flux.
    const CellBasis basis = grid.basis_of(cell);
    const int m = static_cast<int>(basis.dofs.size());
    HostMatrix test(m, (dim + 1) * n_local), trial((dim + 1) * n_local, m);
    for (int q = 0; q < n_local; ++q) {
      const auto [v, weight, cell_width] = grid.points[cell * n_local + q];
      // A middle point of a cell may be the origin.
      const double speed = std::max(std::sqrt(v.norm_square()), 1e-3 * cell_width);
      const Pack square = broadcast(speed * speed), variance = broadcast(model.variance);
      const Diffusion equal = maxwellian_diffusion(square, variance);
      const Diffusion slower = maxwellian_diffusion(square, slower_variance * variance);
      const double along =
          get_lane(model.equal * equal.along + model.slower * slower.along, 0) + uniform;
      const double across = get_lane(model.equal * equal.across + model.slower * slower.across, 0) +
                            uniform + model.at_rest / speed;
      for (int j = 0; j < m; ++j) {
        const double value = basis.values(q, j);
        Velocity gradient = {};
        for (int d = 0; d < dim; ++d)
          gradient[axis_of(dim, d)] = basis.gradients(dim * q + d, j);
        // With K = −D v/σ², the flux is across × ∇F + radial × v.
        const double radial =
            (along - across) * (v * gradient) / (speed * speed) + along * value / model.variance;
        const Velocity flux = across * gradient + radial * v - Velocity{{0, 0, model.kick * value}};
        for (int d = 0; d <= dim; ++d) {
          test(j, (dim + 1) * q + d) = weight * (d < dim ? gradient[axis_of(dim, d)] : value);
          trial((dim + 1) * q + d, j) = d < dim ? flux[axis_of(dim, d)] : value;
        }
      }
    }
    const HostMatrix local = test * trial;
    for (int i = 0; i < m; ++i)
      for (int j = 0; j < m; ++j)
        block(basis.dofs[i], basis.dofs[j]) += local(i, j);
  }
  return block;
}
} // namespace Landau
