#include <landau/base/pack_team.h>

namespace Landau
{
void assign(const Vector dst, const int n_rows, const Columns &columns, const ConstVector src,
            const double factor)
{
  constexpr int rows_per_task = 2048;
  for_each_pack(
      "Landau::Rows::assign", columns, round_up(n_rows, rows_per_task) / rows_per_task,
      KOKKOS_LAMBDA(const PackTeam &team) {
        const int first = team.task * rows_per_task;
        team.fill(team.lanes(dst).from(first), std::min(int{rows_per_task}, n_rows - first),
                  [&](const int i) { return src ? factor * team.lanes(src)[first + i] : Pack{}; });
      });
}

void add(const Vector dst, const int n_rows, const Columns &columns, const ConstVector src,
         const double factor)
{
  for_each_pack(
      "Landau::Rows::add", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        team.fill(team.lanes(dst), n_rows,
                  [&](const int i) { return team.lanes(dst)[i] + factor * team.lanes(src)[i]; });
      });
}

void fill_idle_columns(const Vector rows, const int n_rows, const Columns &columns)
{
  if (columns.n_vertices < columns.count)
    for_each_index(
        "Landau::Rows::fill_idle_columns", n_rows, KOKKOS_LAMBDA(const int i) {
          for (int column = columns.n_vertices; column < columns.count; ++column)
            rows(i, column) = rows(i, columns.n_vertices - 1);
        });
}
} // namespace Landau
