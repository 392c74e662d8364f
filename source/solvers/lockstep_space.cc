#include <landau/base/pack_team.h>
#include <landau/solvers/lockstep_space.h>

namespace Landau
{
void LockstepSpace::reinit(const Blocks &new_blocks, const ConstVector new_block_weights,
                           const Columns &new_columns, const int n_vectors)
{
  blocks = new_blocks;
  block_weights = new_block_weights;
  columns = new_columns;
  scalars = workspace.rows(2 + n_vectors * blocks.n_rows, columns);
  storage = scalars.from(2);
}

bool LockstepSpace::any(const Scalar &mask)
{
  return std::any_of(mask.values.begin(), mask.values.end(), [](double x) { return x != 0; });
}

SystemScalars LockstepSpace::sum_products(const ConstVector a, const ConstVector b,
                                          const bool is_weighted) const
{
  const Blocks rows = blocks;
  const ConstVector weights = block_weights;
  const Vector result = scalars;
  for_each_pack(
      "Landau::LockstepSpace::sum_products", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        Pack total = {};
        for (int block = 0; block < rows.n_blocks; ++block) {
          Pack sum = {};
          team.for_each(rows.starts[block], rows.starts[block + 1], [&](const int i) {
            sum +=
                team.lanes(a)[i] * team.lanes(b)[i] * (is_weighted ? 1 / rows.row_weights[i] : 1);
          });
          total += is_weighted ? sum * team.lanes(weights)[block] : sum;
        }
        total = team.sum(total);
        if (team.is_leader())
          team.lanes(result).set(0, total);
      });
  return Scalar(to_host(DeviceView<double *>(result.data, columns.count)));
}

void LockstepSpace::update(const Vector y, const Scalar &beta, const Scalar &alpha,
                           const ConstVector x) const
{
  combine(y, upload(0, beta), upload(1, alpha), x);
}

void LockstepSpace::assign(const Vector y, const Scalar &alpha, const ConstVector x) const
{
  combine(y, {}, upload(1, alpha), x);
}

void LockstepSpace::combine(const Vector y, const ConstVector beta, const ConstVector alpha,
                            const ConstVector x) const
{
  const int n_rows = blocks.n_rows;
  for_each_pack(
      "Landau::LockstepSpace::combine", columns, 1, KOKKOS_LAMBDA(const PackTeam &team) {
        const Pack a = team.lanes(alpha)[0], b = beta ? team.lanes(beta)[0] : Pack{};
        team.fill(team.lanes(y), n_rows, [&](const int i) {
          return (beta ? b * team.lanes(y)[i] : Pack{}) + a * team.lanes(x)[i];
        });
      });
}

ConstVector LockstepSpace::upload(const int row, const Scalar &scalars) const
{
  const Vector rows = this->scalars.from(row);
  copy_to_device(rows.data, scalars.values.data(), scalars.values.size());
  return rows;
}
} // namespace Landau
