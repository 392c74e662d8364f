#include <landau/base/pack_team.h>
#include <landau/physics/tile_integrals.h>

namespace Landau
{
namespace
{
/// The same for every tile, since it sets the order of sums.
constexpr int grids_per_product = Gemm::max_blocks / Tile::max_ratio_sets;

/// dst = src where the two rows of levels differ by @p n_levels, and zero elsewhere.
void choose_vertices(const Vector dst, const int n_rows, const Columns &columns,
                     const ConstVector src, const Rows<const int> source_levels,
                     const Rows<const int> target_levels, const int n_levels)
{
  for_each_pack(
      "Landau::TileIntegrals::choose_vertices", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const Mask is_chosen =
            team.lanes(source_levels)[0] - team.lanes(target_levels)[0] == 1. * n_levels;
        team.fill(team.lanes(dst), n_rows,
                  [&](const int i) { return select(is_chosen, team.lanes(src)[i], Pack{}); });
      });
}
} // namespace

void TileIntegrals::reinit(const Tile &tile)
{
  const int n_grids = discretization.plasma.n_grids(),
            n_listed = static_cast<int>(tile.levels.size()) / n_grids;
  shares.assign(n_grids, std::vector<std::vector<Share>>(n_grids));
  for (int vertex = 0; vertex < n_listed; ++vertex) {
    const std::span<const int> own = tile.levels.subspan(vertex * n_grids, n_grids);
    for (int t = 0; t < n_grids; ++t)
      for (int s = 0; s < n_grids; ++s)
        if (std::ranges::count(shares[t][s], own[s] - own[t], &Share::n_levels) == 0)
          shares[t][s].push_back({&cache.get(discretization, own, t, s), own[s] - own[t]});
  }
  if (n_listed > 1) {
    std::vector<int> rows;
    for (int grid = 0; grid < n_grids; ++grid)
      for (int column = 0; column < tile.columns.stride; ++column)
        rows.push_back(tile.levels[std::min(column, n_listed - 1) * n_grids + grid]);
    levels = {level_storage.upload(rows), tile.columns.stride};
  }
}

void TileIntegrals::integrate(const PerPart<Request> &requests, const SpeciesLayout &target,
                              const Columns &columns, const IntegralSum::Mode &mode)
{
  const std::vector<VelocityGrid> &grids = discretization.plasma.grids;
  const int n_grids = discretization.plasma.n_grids();
  int n_source_rows = 0;
  for (int grid = 0; grid < n_grids; ++grid)
    n_source_rows += static_cast<int>(shares[target.grid][grid].size()) * grids[grid].mesh.n_dofs;
  const auto for_each_part = [&](const auto &work) {
    for (const int part : {diffusion_part, drag_part})
      if (requests[part].dst)
        work(part, requests[part]);
  };

  for_each_part([&](const int part, const Request &request) {
    sums[part].start(request.dst, n_components(discretization.data.dim, part) * target.n_points,
                     n_source_rows, columns, mode,
                     n_source_rows <= request.n_room_rows ? request.room : Vector());
  });
  for (int k = 0; k < n_grids; ++k) {
    const int grid = (target.grid + k) % n_grids, n_rows = grids[grid].mesh.n_dofs;
    for (const Share &share : shares[target.grid][grid]) {
      PerPart<ConstVector> sources;
      for_each_part([&](const int part, const Request &request) {
        sources[part] = request.values(grid);
        if (sources[part] && shares[target.grid][grid].size() > 1) {
          const Vector chosen = chosen_sources.rows(2 * n_rows, columns).from(part * n_rows);
          choose_vertices(chosen, n_rows, columns, sources[part], levels.from(grid),
                          levels.from(target.grid), share.n_levels);
          sources[part] = chosen;
        }
      });
      if (sources[diffusion_part] || sources[drag_part])
        share.integral->add_to(sums, sources);
    }
    if ((k + 1) % grids_per_product == 0)
      for_each_part([&](const int part, const Request &) { sums[part].flush(); });
  }
  for_each_part([&](const int part, const Request &) { sums[part].finish(); });
}
} // namespace Landau
