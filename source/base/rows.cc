#include <landau/base/pack_team.h>

namespace Landau
{
void assign(const Vector dst, const int n_rows, const Columns &columns, const ConstVector src,
            const double factor)
{
  for_each_pack(
      "Landau::Rows::assign", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        team.for_each(0, n_rows, [&](const int i) {
          team.lanes(dst).set(i, src ? factor * team.lanes(src)[i] : Pack{});
        });
      });
}
} // namespace Landau
