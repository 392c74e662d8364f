#include <landau/base/error.h>
#include <landau/physics/term.h>
#include <landau/physics/terms.h>

namespace Landau
{
class WaveformTerm : public Term
{
public:
  explicit WaveformTerm(const std::vector<Knot> &knots)
      : knots(to_device("Landau::WaveformTerm::knots", knots))
  {
  }

  bool is_reentrant() const override { return true; }

  void adjust_field(const Vector field, const Discretization &, const Tile &tile) override
  {
    const auto line = knots;
    for_each_index(
        "Landau::WaveformTerm::adjust_field", tile.columns.count, KOKKOS_LAMBDA(const int vertex) {
          const double time = tile.time(0, vertex);
          double factor = line(0).factor;
          for (int k = 1; k < line.extent_int(0) && time > line(k - 1).time; ++k)
            factor += (line(k).factor - factor) *
                      std::fmin((time - line(k - 1).time) / (line(k).time - line(k - 1).time), 1.);
          for (int axis = 0; axis < 3; ++axis)
            field(axis, vertex) *= factor;
        });
  }

private:
  DeviceView<Knot *> knots;
};

class OhmsLawTerm : public Term
{
public:
  OhmsLawTerm(const int electrons, const PerVertex &current_density,
              const PerVertex &background_ions)
      : electrons(electrons), current_density(current_density), background_ions(background_ions)
  {
    reads(current_density);
    reads(background_ions);
  }

  /// σ over 4π ε0² T^1.5/(Z √m e² lnΛ): the polynomial in 1/(1 + Z) through Braams and Karney's
  /// values for Z = ∞, 10, 5, 2 and 1, and through that of a drifting Maxwellian for Z = 0.
  LANDAU_INLINE static double conductivity_factor(const double z)
  {
    const double nodes[] = {0, 1. / 11, 1. / 6, 1. / 3, 0.5, 1};
    double values[] = {12.76615, 11.33006, 10.39122, 8.7546, 7.42898, 3.75994};
    for (int order = 1; order < 6; ++order)
      for (int i = 0; i + order < 6; ++i)
        values[i] +=
            (values[i + 1] - values[i]) * (1 / (1 + z) - nodes[i]) / (nodes[i + order] - nodes[i]);
    return values[0];
  }

  bool is_reentrant() const override { return true; }

  void adjust_field(const Vector field, const Discretization &discretization,
                    const Tile &tile) override
  {
    const Discretization::Data data = discretization.data;
    const int a = electrons;
    const PerVertex current = current_density, ions = background_ions;
    for_each_index(
        "Landau::OhmsLawTerm::adjust_field", tile.columns.count, KOKKOS_LAMBDA(const int vertex) {
          const ConstVector logarithms = tile.coulomb_logarithms.from(a * data.n_species);
          const Population own = tile.population(data, a, vertex);
          // Z lnΛ n_e
          double scattering = ions(tile.index(0, vertex)) * logarithms(a, vertex);
          for (int b = 0; b < data.n_species; ++b)
            if (const Population other = tile.population(data, b, vertex); !other.is_electron())
              scattering += other.density * other.charge * other.charge * logarithms(b, vertex);
          const double energy = own.temperature * Constants::electron_volt;
          const double conductivity =
              conductivity_factor(scattering / (own.density * logarithms(a, vertex))) *
              Constants::elementary_charge * Constants::elementary_charge * own.density * energy *
              std::sqrt(energy / own.mass) / (2 * Constants::coulomb_strength * scattering);
          field(2, vertex) = current(tile.index(0, vertex)) / conductivity;
        });
  }

private:
  int electrons;
  PerVertex current_density, background_ions;
};

std::shared_ptr<Term> make_waveform(const std::vector<Knot> &knots)
{
  require(!knots.empty() &&
              std::ranges::adjacent_find(knots, std::greater_equal(), &Knot::time) == knots.end(),
          "A waveform needs times that ascend.");
  return std::make_shared<WaveformTerm>(knots);
}

std::shared_ptr<Term> make_ohms_law(const int electrons, const PerVertex &current_density,
                                    const PerVertex &background_ions)
{
  return std::make_shared<OhmsLawTerm>(electrons, current_density, background_ions);
}
} // namespace Landau
