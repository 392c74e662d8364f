#include <landau/base/error.h>
#include <landau/base/pack_team.h>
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
    for_each_pack(
        "Landau::SourceTerm::add", tile.columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
          const Pack time = team.lanes(tile.time)[0];
          const Mask is_on = time > from && time <= to;
          if (!team.any(is_on))
            return;
          const auto bump = [&](const int lane) -> const Bump & {
            return all_bumps(all_bumps.size() > 1 ? tile.index(0, team.vertex + lane) : 0);
          };
          // Idle lanes repeat the last vertex.
          const auto shape = [&](const int q) {
            double value = 0;
            return make_simd([&](const int lane) {
              if (lane == 0 || team.vertex + lane < tile.columns.n_vertices)
                value =
                    bump(lane).shape(tile.scales(layout.grid, team.vertex + lane) * points[q].v);
              return value;
            });
          };
          const Pack factor =
              make_simd([&](const int lane) { return bump(lane).density; }) /
              team.sum(layout.n_points, [&](const int q) { return points[q].weight * shape(q); });
          team.for_each(0, layout.n_points, [&](const int q) {
            team.lanes(rows).add(place.n_rows * q, select(is_on, factor * shape(q), Pack{}));
          });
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
