#pragma once

#include <landau/base/error.h>
#include <landau/solvers/batch_report.h>
#include <landau/solvers/kernel_space.h>
#include <landau/solvers/krylov.h>
#include <landau/solvers/team_preconditioner.h>

namespace Landau
{
struct BatchControl
{
  KrylovMethod method = KrylovMethod::bicgstab;
  BatchPreconditioner preconditioner = BatchPreconditioner::jacobi;
  KrylovControl krylov = {};
  /// For point-block Jacobi.
  int block_size = 1;
  bool keep_history = false;
};

/// Systems of one size that lie one after the other in a vector. An operator derives from this, and
/// hides what differs for it. It adds these members, in which a value has a lane for each system:
///
///     void vmult(team, dst, src)          needed; dst and src are Lanes<double>
///     void Tvmult(team, dst, src)         for BiCG
///     Pack entry(team, row, column)       for Jacobi and point-block Jacobi
///     const double *shared_inverse(team)  for that preconditioner; by columns, in device memory
struct EqualSystems
{
  using Team = PackTeam;
  /// See for_each_team().
  static constexpr int max_threads = 128;

  /// The launch: its packs and tasks, and the most rows of a system.
  WorkShape shape() const
  {
    return {round_up(n_systems, Team::full_width) / Team::full_width, 1, 0, n_rows, n_rows};
  }

  LANDAU_INLINE int size(const Team &) const { return n_rows; }

  /// The number of a lane's system in the report, or −1 for an idle lane.
  LANDAU_INLINE int system(const Team &team, const int lane) const
  {
    return team.vertex + lane < n_systems ? team.vertex + lane : -1;
  }

  /// Where a row of a lane's system is in the caller's vectors.
  LANDAU_INLINE std::ptrdiff_t position(const Team &team, const int lane, const int row) const
  {
    return std::ptrdiff_t{team.vertex + lane} * n_rows + row;
  }

  /// Of the norm of residuals, for each row; null for 1.
  LANDAU_INLINE static const double *weights(const Team &) { return nullptr; }

  std::size_t vector_size() const { return static_cast<std::size_t>(n_systems) * n_rows; }

  int n_systems = 0, n_rows = 0;
};

/// The kernels that move a team's systems between the caller's vectors and its work vectors.
template <class Systems>
struct SystemsOfTeam
{
  using Team = typename Systems::Team;
  static constexpr bool has_transpose =
      requires(const Systems &s, const Team &t, Lanes<double> x) { s.Tvmult(t, x, x); };
  static constexpr bool has_entries =
      requires(const Systems &s, const Team &t) { s.entry(t, 0, 0); };
  static constexpr bool has_inverse =
      requires(const Systems &s, const Team &t) { s.shared_inverse(t); };

  /// Idle lanes get zeros.
  LANDAU_INLINE void load(const Lanes<double> &dst, const double *src) const
  {
    clear_padding<Team>(dst, systems.size(team));
    for (int lane = 0; lane < systems_per_thread<Team>; ++lane) {
      const bool is_idle = systems.system(team, lane) < 0;
      team.for_each(0, systems.size(team), [&](const int i) {
        set_lane(Team::row(dst, i), lane, is_idle ? 0 : src[systems.position(team, lane, i)]);
      });
    }
  }

  LANDAU_INLINE void store(double *dst, const Lanes<double> &src) const
  {
    for (int lane = 0; lane < systems_per_thread<Team>; ++lane)
      if (systems.system(team, lane) >= 0)
        team.for_each(0, systems.size(team), [&](const int i) {
          dst[systems.position(team, lane, i)] = get_lane(Team::row(src, i), lane);
        });
  }

  LANDAU_INLINE void vmult(const Lanes<double> dst, const Lanes<double> src) const
  {
    team.barrier();
    systems.vmult(team, dst, src);
    team.barrier();
  }

  LANDAU_INLINE void Tvmult(const Lanes<double> dst, const Lanes<double> src) const
  {
    team.barrier();
    if constexpr (has_transpose)
      systems.Tvmult(team, dst, src);
    team.barrier();
  }

  const Systems &systems;
  const Team &team;
};

/// Solves many independent linear systems in one kernel, each with its own stopping test.
///
/// The systems are a BatchMatrix's, or any type with the members of EqualSystems.
class BatchSolver
{
public:
  explicit BatchSolver(const BatchControl &control = {}) : control(control) {}

  template <class Systems>
  void solve(const Systems &systems, const DeviceView<double *> &x,
             const DeviceView<const double *> &b)
  {
    using Parts = SystemsOfTeam<Systems>;
    validate(Parts::has_transpose, Parts::has_entries, Parts::has_inverse);
    require_sizes(systems.vector_size(), x.size(), b.size());
    n_systems = systems.n_systems;
    record_size = n_outcomes + (control.keep_history ? control.krylov.max_iterations + 1 : 0);
    records = record_storage.reserve(n_systems * record_size);

    WorkShape shape = systems.shape();
    const int n_own = 1 + TeamPreconditioner<typename Systems::Team>::n_work_vectors(
                              control.preconditioner, control.block_size);
    shape.n_vectors = n_own + n_work_vectors(control.method, control.krylov.restart) + 1;
    for_each_team<typename Systems::Team, Systems::max_threads>(
        "Landau::BatchSolver::solve", shape, work,
        Solve<Systems>{systems, control, x.data(), b.data(), n_own, shape.n_vectors - 1, records,
                       record_size});
  }

  /// dst = A src, or Aᵀ src, for each system.
  template <class Systems>
  void multiply(const Systems &systems, const DeviceView<double *> &dst,
                const DeviceView<const double *> &src, const bool transpose = false)
  {
    require(!transpose || SystemsOfTeam<Systems>::has_transpose, "The operator has no Tvmult().");
    require_sizes(systems.vector_size(), dst.size(), src.size());
    WorkShape shape = systems.shape();
    shape.n_vectors = 2;
    for_each_team<typename Systems::Team, Systems::max_threads>(
        "Landau::BatchSolver::multiply", shape, work,
        Multiply<Systems>{systems, dst.data(), src.data(), transpose});
  }

  /// Waits for the last solve, and tells how it ended.
  BatchReport report() const;

  BatchControl control;

  // These are public because CUDA kernels cannot have private types.
  template <class Systems>
  struct Solve;

  template <class Systems>
  struct Multiply
  {
    LANDAU_INLINE void operator()(const typename Systems::Team &team, const TeamWork &work) const
    {
      const SystemsOfTeam<Systems> A = {systems, team};
      A.load(work[0], src);
      if (transpose)
        A.Tvmult(work[1], work[0]);
      else
        A.vmult(work[1], work[0]);
      A.store(dst, work[1]);
    }

    Systems systems;
    double *dst;
    const double *src;
    bool transpose;
  };

private:
  /// A system's record: status, iterations, residual, |b|, and then the history.
  static constexpr int n_outcomes = 4;

  void validate(bool has_transpose, bool has_entries, bool has_inverse) const;
  static void require_sizes(std::size_t expected, std::size_t first, std::size_t second);

  std::size_t n_systems = 0, record_size = 0;
  double *records = nullptr;
  Workspace<double> record_storage{"Landau::BatchSolver::records"};
  Workspace<double> work{"Landau::BatchSolver::work"};
};

template <class Systems>
struct BatchSolver::Solve
{
  using Team = typename Systems::Team;

  /// Calls write(record, lane) for the system of each lane, once.
  template <class Write>
  LANDAU_INLINE void for_each_record(const Team &team, const Write &write) const
  {
    for (int lane = 0; lane < systems_per_thread<Team> && team.is_leader(); ++lane)
      if (const int system = systems.system(team, lane); system >= 0)
        write(records + system * record_size, lane);
  }

  /// The work vectors are x, the preconditioner's, the method's, and last b, which is seldom read.
  LANDAU_INLINE void operator()(const Team &team, const TeamWork &work) const
  {
    const SystemsOfTeam<Systems> A = {systems, team};
    const int n_rows = systems.size(team);
    const bool has_blocks = control.preconditioner == BatchPreconditioner::point_block_jacobi;
    TeamPreconditioner<Team> P = {
        team,   control.preconditioner, n_rows, has_blocks ? control.block_size : 1, work, 1,
        nullptr};
    if constexpr (A.has_inverse)
      P.dense = systems.shared_inverse(team);

    const auto keep_history = [&](const auto &monitor, const Mask is_new) {
      if (control.keep_history)
        for_each_record(team, [&](double *record, const int lane) {
          if (get_lane(is_new, lane))
            record[n_outcomes + static_cast<int>(get_lane(monitor.n_iterations, lane))] =
                get_lane(monitor.residual, lane);
        });
    };
    const KernelSpace<Team> space = {team, packs_for<Team>(n_rows), systems.weights(team), work,
                                     first_krylov_vector};
    KrylovMonitor monitor(space, control.krylov, keep_history);
    if constexpr (A.has_entries)
      monitor.stop(
          P.initialize([&](const int i, const int j) { return systems.entry(team, i, j); }),
          Status::breakdown);

    A.load(work[rhs_vector], b);
    if (control.krylov.use_initial_guess)
      A.load(work[0], x);
    solve_krylov(control.method, monitor, A, P, work[0], work[rhs_vector]);
    A.store(x, work[0]);
    for_each_record(team, [&](double *record, const int lane) {
      record[0] = get_lane(monitor.status, lane);
      record[1] = get_lane(monitor.n_iterations, lane);
      record[2] = get_lane(monitor.residual, lane);
      record[3] = get_lane(monitor.rhs_norm, lane);
    });
  }

  Systems systems;
  BatchControl control;
  double *x;
  const double *b;
  int first_krylov_vector, rhs_vector;
  double *records;
  std::size_t record_size;
};
} // namespace Landau
