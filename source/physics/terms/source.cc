#include <landau/base/error.h>
#include <landau/physics/term.h>
#include <landau/physics/terms.h>

namespace Landau
{
class SourceTerm : public Term
{
public:
  SourceTerm(const int species, const std::vector<Bump> &bumps, const double start,
             const double stop)
      : species(species), bumps(to_device("Landau::SourceTerm::bumps", bumps)), start(start),
        stop(stop)
  {
    if (bumps.size() > 1)
      n_vertices = static_cast<int>(bumps.size());
  }

  bool is_reentrant() const override { return true; }

  void add_fixed_coefficients(Coefficients &sum, const Discretization &discretization,
                              const Tile &tile) override
  {
    const SpeciesLayout layout = discretization.species.at(species);
    const Pointwise place(discretization.data.dim);
    const Vector rows = sum.pointwise().from(place.n_rows * layout.first_point + place.source);
    const GridPoint *points = discretization.data.points + layout.first_point;
    const auto all_bumps = bumps;
    // A step that ends at one of the two times lies before it, round-off or not.
    const double from = start > 0 ? start * (1 + 1e-12) : -HUGE_VAL, to = stop * (1 + 1e-12);
    for_each_index(
        "Landau::SourceTerm::add", tile.columns.count, KOKKOS_LAMBDA(const int vertex) {
          if (tile.time(0, vertex) <= from || tile.time(0, vertex) > to)
            return;
          const Bump bump = all_bumps(all_bumps.size() > 1 ? tile.index(0, vertex) : 0);
          const double s = tile.scales(layout.grid, vertex);
          double integral = 0;
          for (int q = 0; q < layout.n_points; ++q)
            integral += points[q].weight * bump.shape(s * points[q].v);
          for (int q = 0; q < layout.n_points; ++q)
            rows(place.n_rows * q, vertex) += bump.density * bump.shape(s * points[q].v) / integral;
        });
  }

private:
  int species;
  DeviceView<Bump *> bumps;
  double start, stop;
};

std::shared_ptr<Term> make_source(const int species, const std::vector<Bump> &bumps,
                                  const double start, const double stop)
{
  require(!bumps.empty(), "A source needs a bump.");
  return std::make_shared<SourceTerm>(species, bumps, start, stop);
}
} // namespace Landau
