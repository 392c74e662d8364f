#include <landau/base/pack_team.h>
#include <landau/base/small_solve.h>
#include <landau/base/tensor.h>
#include <landau/solvers/anderson.h>
#include <landau/solvers/status.h>

namespace Landau
{
namespace
{
constexpr int max_depth = AndersonIteration::max_depth;
constexpr int n_slots = max_depth + 1, n_gram_rows = n_slots * n_slots + max_depth;

/// One iteration: mixes, moves x and judges the error.
///
/// With g = x − z and Δ the change from one iteration to the next, the step is s = −z − Σ γ_j Δg_j,
/// where γ minimizes |z − Σ γ_j Δz_j|. The history only steers, and its entries shrink with the
/// error, so single precision is enough for it.
struct AndersonStep
{
  Blocks blocks;
  AndersonIteration::Control control;
  int iteration;
  Vector x;
  ConstVector z;
  /// A ring of slots with 2 n_rows rows: z and s when written, Δz and Δg from the next iteration
  /// on.
  Rows<float> history;
  /// Δz_i · Δz_j as [slot][slot], and then γ.
  Vector gram;
  /// 1 / |x|² of each block at the start.
  Vector block_weights;
  /// The last step's relative size, and its ratio to the one before.
  Vector last_step;
  Rows<int> status, n_iterations;

  LANDAU_INLINE int slot(const int age) const { return (iteration + n_slots - 1 - age) % n_slots; }

  LANDAU_INLINE Lanes<float> history_of(const PackTeam &team, const int age) const
  {
    return team.lanes(history).from(slot(age) * 2 * blocks.n_rows);
  }

  /// Mixes in @p m earlier steps. As a constant it keeps their sums in registers and their loads
  /// together.
  template <int m>
  LANDAU_INLINE void run(const PackTeam &team) const
  {
    const Mask is_running = team.lanes(status)[0] == code(Status::running);
    if (!team.any(is_running))
      return;
    Pack gamma[max_depth] = {};
    if constexpr (m > 0) {
      update_history<m>(team, gamma);
      solve_least_squares<m>(team, gamma);
    }
    const Pack size = take_step<m>(team, is_running, gamma);
    if (team.is_leader())
      judge(team, is_running, size);
  }

  /// Turns the newest slot into differences, fills its row of the Gram matrix, and gives Δz_j · z.
  template <int m>
  LANDAU_INLINE void update_history(const PackTeam &team, Pack (&projections)[max_depth]) const
  {
    struct Row
    {
      Pack z, step;
      Tensor<m, Pack> changes;
    };
    const auto slots = make_tensor<m>([&](const int j) { return history_of(team, j); });
    Pack products[m] = {};
    for (int block = 0; block < blocks.n_blocks; ++block) {
      const Pack block_weight = team.lanes(block_weights)[block];
      const auto read = [&](const int i) LANDAU_INLINE_LAMBDA {
        Row row = {team.lanes(z)[i], slots[0][blocks.n_rows + i],
                   make_tensor<m>([&](const int j) { return slots[j][i]; })};
        row.changes[0] = row.z - row.changes[0];
        return row;
      };
      team.transform<2>(blocks.starts[block], blocks.starts[block + 1], read,
                        [&](const int i, const Row &row) LANDAU_INLINE_LAMBDA {
                          const Pack change = row.changes[0],
                                     weight = block_weight * blocks.row_weights[i];
                          LANDAU_UNROLL
                          for (int j = 0; j < m; ++j) {
                            projections[j] += row.changes[j] * (weight * row.z);
                            products[j] += row.changes[j] * (weight * change);
                          }
                          slots[0].set(i, change);
                          slots[0].set(blocks.n_rows + i, row.step - change);
                        });
    }
    LANDAU_UNROLL
    for (int j = 0; j < m; ++j) {
      projections[j] = team.sum(projections[j]);
      const Pack product = team.sum(products[j]);
      if (team.is_leader())
        team.lanes(gram).set(slot(0) * n_slots + slot(j), product);
    }
  }

  /// The normal equations, from the newest column on, without those that newer ones nearly span.
  template <int m>
  LANDAU_INLINE void solve_least_squares(const PackTeam &team, Pack (&gamma)[max_depth]) const
  {
    const Lanes<double> solution = team.lanes(gram).from(n_slots * n_slots);
    if (team.is_leader()) {
      Pack matrix[m * m];
      for (int j = 0; j < m; ++j)
        for (int i = 0; i <= j; ++i)
          matrix[i * m + j] = matrix[j * m + i] = team.lanes(gram)[slot(i) * n_slots + slot(j)];
      LANDAU_UNROLL
      for (int j = 0; j < m; ++j)
        solution.set(j, gamma[j]);
      factorize_lu(PackArray{matrix}, m, 1e-7);
      solve_lu(PackArray{matrix}, m, solution);
    }
    team.barrier();
    LANDAU_UNROLL
    for (int j = 0; j < m; ++j)
      gamma[j] = solution[j];
  }

  /// Returns the largest size of z or s relative to x over the blocks.
  template <int m>
  LANDAU_INLINE Pack take_step(const PackTeam &team, const Mask is_running,
                               const Pack (&gamma)[max_depth]) const
  {
    struct Row
    {
      Pack z, x, step;
    };
    const Lanes<float> next = history_of(team, -1);
    const auto slots = make_tensor<max_depth>(
        [&](const int j) { return history_of(team, j).from(blocks.n_rows); });
    const auto read = [&](const int i) LANDAU_INLINE_LAMBDA {
      Row row = {team.lanes(z)[i], team.lanes(x)[i], -team.lanes(z)[i]};
      LANDAU_UNROLL
      for (int j = 0; j != m; ++j)
        row.step -= gamma[j] * slots[j][i];
      return row;
    };
    Pack largest = {};
    for (int block = 0; block < blocks.n_blocks; ++block) {
      Pack z_square = {}, step_square = {}, x_square = {};
      team.transform<3>(blocks.starts[block], blocks.starts[block + 1], read,
                        [&](const int i, const Row &row) LANDAU_INLINE_LAMBDA {
                          const Pack moved = select(is_running, row.x + row.step, row.x);
                          team.lanes(x).set(i, moved);
                          if (control.depth > 0) {
                            next.set(i, row.z);
                            next.set(blocks.n_rows + i, row.step);
                          }
                          const double weight = blocks.row_weights[i];
                          z_square += weight * row.z * row.z;
                          step_square += weight * row.step * row.step;
                          x_square += weight * moved * moved;
                        });
      const Pack weight = divide_or_zero(broadcast(1), team.sum(x_square));
      const Pack size = maximum(team.sum(step_square), team.sum(z_square)) * weight;
      // 0 × size keeps a NaN in sight.
      largest = maximum(largest, size) + 0 * size;
      if (iteration == 0 && team.is_leader())
        team.lanes(block_weights).set(block, weight);
    }
    return square_root(largest);
  }

  /// If steps shrink by ρ, the error after a step is ρ/(1 − ρ) times its size. ρ is the worse of
  /// the last two ratios, and the factor is trusted only between 0.1 and 10.
  LANDAU_INLINE void judge(const PackTeam &team, const Mask is_running, const Pack size) const
  {
    const Lanes<double> last = team.lanes(last_step);
    const Pack ratio = iteration > 0 ? divide_or_zero(size, last[0]) : broadcast(1);
    const Pack worst = iteration > 0 ? maximum(ratio, last[1]) : ratio;
    const Pack rho = minimum(maximum(worst, broadcast(1. / 11)), broadcast(10. / 11));
    last.set(0, size);
    last.set(1, ratio);

    const bool is_last = iteration + 1 == control.max_iterations;
    Pack verdict = broadcast(code(is_last ? Status::iteration_limit : Status::running));
    verdict = select(size > 1e3, broadcast(code(Status::diverged)), verdict);
    verdict = select(size * rho <= control.tolerance * (1 - rho),
                     broadcast(code(Status::converged)), verdict);
    verdict = select(size < 1e300, verdict, broadcast(code(Status::not_finite)));
    team.lanes(status).set(0, select(is_running, verdict, team.lanes(status)[0]));
    team.lanes(n_iterations)
        .set(0, team.lanes(n_iterations)[0] + select(is_running, broadcast(1), Pack{}));
  }
};

/// Runs @p step with the depth that its iteration has, which is at most @p m.
template <int m = max_depth>
void launch(const AndersonStep &step, const Columns &columns)
{
  if constexpr (m > 0)
    if (std::min(step.iteration, step.control.depth) < m)
      return launch<m - 1>(step, columns);
  for_each_pack<8, 2>(
      "Landau::AndersonIteration::step", columns, 1,
      KOKKOS_LAMBDA(const PackTeam &team) { step.run<m>(team); });
}

/// The columns up to the last running vertex.
Columns running_columns(const Rows<const int> status, const Columns &columns)
{
  int count = 0;
  Kokkos::parallel_reduce(
      "Landau::AndersonIteration::running_columns", index_range(columns.count),
      KOKKOS_LAMBDA(const int vertex, int &end) {
        end = std::max(end, status(0, vertex) == code(Status::running) ? vertex + 1 : 0);
      },
      Kokkos::Max<int>(count));
  count = round_up(count, pack_width);
  return {count, columns.stride, std::min(count, columns.n_vertices)};
}
} // namespace

void AndersonIteration::solve(const Correction &correction, const Blocks &blocks, const Vector x,
                              const Rows<int> status, const Rows<int> n_iterations, Columns columns,
                              const Control &control)
{
  const Vector z = vectors.rows(blocks.n_rows + n_gram_rows + blocks.n_blocks + 2, columns);
  AndersonStep step = {.blocks = blocks,
                       .control = control,
                       .iteration = 0,
                       .x = x,
                       .z = z,
                       .history = history.rows(n_slots * 2 * blocks.n_rows, columns),
                       .gram = z.from(blocks.n_rows),
                       .block_weights = z.from(blocks.n_rows + n_gram_rows),
                       .last_step = z.from(blocks.n_rows + n_gram_rows + blocks.n_blocks),
                       .status = status,
                       .n_iterations = n_iterations};
  for (; (columns = running_columns(status, columns)).count > 0; ++step.iteration) {
    correction(z, x, columns);
    launch(step, columns);
  }
}
} // namespace Landau
