#include <landau/base/error.h>
#include <landau/physics/discretization.h>
#include <landau/simulation/time_integrator.h>

namespace Landau
{
namespace
{
/// Values of f in one slab, of which there are four copies.
constexpr int slab_entries = on_gpu ? 1 << 25 : 1 << 21;

/// Ahead of a faint front, which the norm does not see, extrapolation makes f negative.
constexpr double undershoot_weight = 1e3;

/// A step is 2^−depth of the interval, so that steps add up exactly and round-off in f cannot
/// change them.
struct Progress
{
  static constexpr int max_depth = 45, max_failures = 5;

  double fraction() const { return std::min(std::ldexp(1., -depth), 1 - done); }

  /// Judges a step whose error is @p ratio times the allowed one. Errors grow as the step squared.
  bool accepts(const double ratio)
  {
    if (ratio > 1) {
      depth = static_cast<int>(std::ceil(std::log2(std::sqrt(1.25 * ratio) / fraction())));
      return false;
    }
    done += fraction();
    depth -= ratio < 0.2 ? 1 : 0;
    n_failures = 0;
    return true;
  }

  /// After a solve that did not converge.
  bool may_retry()
  {
    depth += 3;
    return ++n_failures <= max_failures;
  }

  double done = 0;
  int depth = 0, n_failures = 0;
};

std::vector<double> list_values(const PerVertex &values, const int n_vertices)
{
  return values.values.size() > 0 ? to_host(values.values)
                                  : std::vector(n_vertices, values.uniform);
}

/// dst = base + factor × (a − b) at the chosen vertices, for f and the ledger.
void combine(const Batch &dst, const Batch &base, const double factor, const Batch &a,
             const Batch &b, const std::vector<bool> &is_chosen)
{
  const auto flags = to_device("Landau::TimeIntegrator::flags",
                               std::vector<char>(is_chosen.begin(), is_chosen.end()));
  for (const auto array : {&Batch::f, &Batch::ledger}) {
    const int n = (dst.*array).extent_int(1);
    double *out = (dst.*array).data();
    const double *start = (base.*array).data(), *first = (a.*array).data(),
                 *second = (b.*array).data();
    for_each_index(
        "Landau::TimeIntegrator::combine", static_cast<int>((dst.*array).size()),
        KOKKOS_LAMBDA(const int k) {
          if (flags(k / n) != 0)
            out[k] = start[k] + factor * (first[k] - second[k]);
        });
  }
}

void copy(const Batch &dst, const Batch &src, const std::vector<bool> &is_chosen)
{
  combine(dst, src, 0, src, src, is_chosen);
}

/// For each vertex, the largest of its species' errors; see AdditionalData::accuracy.
std::vector<double> estimate_errors(const Batch &fine, const Batch &coarse,
                                    const Discretization &discretization)
{
  const auto result = allocate<double *>("Landau::TimeIntegrator::errors", fine.n_vertices());
  const auto first = fine.f, second = coarse.f;
  const Blocks blocks = discretization.blocks;
  const Monomials *integrals = discretization.data.integrals;
  for_each_index(
      "Landau::TimeIntegrator::estimate_errors", fine.n_vertices(),
      KOKKOS_LAMBDA(const int vertex) {
        double largest = 0;
        for (int block = 0; block < blocks.n_blocks; ++block) {
          double difference = 0, size = 0, undershoot = 0, density = 0;
          for (int i = blocks.starts[block]; i < blocks.starts[block + 1]; ++i) {
            const double value = first(vertex, i), change = value - second(vertex, i);
            const double volume = std::abs(integrals[i][Monomials::one]);
            difference += blocks.row_weights[i] * change * change;
            size += blocks.row_weights[i] * value * value;
            undershoot += volume * (std::fmin(value, 0.) - std::fmin(value + change, 0.));
            density += volume * std::abs(value);
          }
          if (size > 0)
            largest = std::fmax(largest, std::fmax(std::sqrt(difference / size),
                                                   undershoot_weight * undershoot / density));
        }
        result(vertex) = largest;
      });
  return to_host(result);
}
} // namespace

TimeIntegrator::TimeIntegrator(BatchStepper &stepper) : TimeIntegrator(stepper, AdditionalData()) {}

TimeIntegrator::TimeIntegrator(BatchStepper &stepper, const AdditionalData &additional_data)
    : stepper(stepper), data(additional_data)
{
  require(data.accuracy.value_or(1) > 0, "The accuracy is ", data.accuracy.value_or(1),
          "; it must be positive.");
  if (data.scheme != Scheme::extrapolated_euler)
    data.accuracy.reset();
}

StepReport TimeIntegrator::advance(const Batch &batch, const PerVertex &interval,
                                   const Conditions &conditions, std::vector<bool> is_chosen)
{
  if (is_chosen.empty())
    is_chosen.assign(batch.n_vertices(), true);
  require(std::ssize(is_chosen) == batch.n_vertices(),
          "A choice of vertices needs an entry for each.");
  if (data.scheme == Scheme::backward_euler)
    return stepper.advance(batch, interval, conditions, is_chosen, {});

  stepper.get_operator().validate(batch, interval, conditions);
  StepReport report = {std::vector(batch.n_vertices(), VertexReport{.n_steps = 0})};
  const int length = 1 + slab_entries / stepper.get_operator().plasma().n_unknowns();
  for (int begin = 0; begin < batch.n_vertices(); begin += length) {
    const int end = std::min(begin + length, batch.n_vertices());
    advance_slab(batch.slice(begin, end), interval.slice(begin, end), conditions.slice(begin, end),
                 {is_chosen.begin() + begin, is_chosen.begin() + end},
                 std::span(report.vertices).subspan(begin, end - begin));
  }
  Kokkos::fence();
  return report;
}

void TimeIntegrator::advance_slab(const Batch &batch, const PerVertex &interval,
                                  const Conditions &conditions, std::vector<bool> is_pending,
                                  const std::span<VertexReport> reports)
{
  const int n = batch.n_vertices();
  if (const std::size_t size = 4 * (batch.f.size() + batch.ledger.size()); storage.size() < size)
    storage = allocate<double *>("Landau::TimeIntegrator::states", size);
  double *next = storage.data();
  const auto make_work_space = [&] {
    Batch work = batch;
    for (const auto array : {&Batch::f, &Batch::ledger})
      work.*array = DeviceView<double **>(std::exchange(next, next + (batch.*array).size()),
                                          (batch.*array).extent(0), (batch.*array).extent(1));
    return work;
  };
  const Batch state = make_work_space(), coarse = make_work_space(), fine = make_work_space(),
              guess = make_work_space();

  const std::vector<double> starts = list_values(conditions.time, n),
                            lengths = list_values(interval, n);
  std::vector<Progress> progress(n);
  std::vector<bool> is_finished(n);
  copy(state, batch, is_pending);
  while (std::ranges::count(is_pending, true) > 0) {
    Attempt attempt = {is_pending, starts, lengths, reports};
    for (int i = 0; i < n; ++i) {
      attempt.time[i] += progress[i].done * lengths[i];
      attempt.step[i] *= progress[i].fraction();
    }
    try_step(attempt, state, coarse, fine, guess, conditions);
    const std::vector<double> errors =
        data.accuracy ? estimate_errors(fine, coarse, stepper.get_operator().discretization())
                      : std::vector<double>(n);

    std::vector<bool> is_accepted(n);
    for (int i = 0; i < n; ++i) {
      if (attempt.is_running[i]) {
        is_accepted[i] = progress[i].accepts(errors[i] / data.accuracy.value_or(1));
        reports[i].n_steps += is_accepted[i] ? 1 : 0;
        is_finished[i] = progress[i].done == 1;
        is_pending[i] = !is_finished[i];
      } else if (is_pending[i])
        is_pending[i] = data.accuracy && progress[i].may_retry();
      if (is_pending[i] && progress[i].depth > Progress::max_depth) {
        is_pending[i] = false;
        reports[i].status = Status::iteration_limit;
      }
    }
    combine(state, fine, 1, fine, coarse, is_accepted);
  }
  copy(batch, state, is_finished);
}

void TimeIntegrator::try_step(Attempt &attempt, const Batch &state, const Batch &coarse,
                              const Batch &fine, const Batch &guess, const Conditions &conditions)
{
  copy(coarse, state, attempt.is_running);
  copy(fine, state, attempt.is_running);
  if (data.scheme == Scheme::extrapolated_euler) {
    // The whole step guides the halves. What the first lies off the chord, the second gains too:
    // all of it in a slow mode, and less in a faster one.
    solve(attempt, coarse, 0, 1, conditions);
    combine(guess, state, 0.5, coarse, state, attempt.is_running);
    solve(attempt, fine, 0, 0.5, conditions, {guess.f});
    combine(guess, coarse, 0.8, fine, guess, attempt.is_running);
    solve(attempt, fine, 0.5, 0.5, conditions, {guess.f});
  } else {
    // The first solve finds where to take what the second holds fixed.
    solve(attempt, coarse, 0, 0.5, conditions);
    solve(attempt, fine, 0, 0.5, conditions, {coarse.f, true});
    copy(coarse, state, attempt.is_running);
  }
}

void TimeIntegrator::solve(Attempt &attempt, const Batch &batch, const double start,
                           const double fraction, Conditions conditions,
                           const BatchStepper::Guess &guess)
{
  std::vector<double> time = attempt.time, step = attempt.step;
  for (std::size_t i = 0; i < step.size(); ++i) {
    time[i] += start * step[i];
    step[i] *= fraction;
  }
  conditions.time = to_device("Landau::TimeIntegrator::time", time);
  const StepReport report = stepper.advance(batch, to_device("Landau::TimeIntegrator::step", step),
                                            conditions, attempt.is_running, guess);
  for (std::size_t i = 0; i < step.size(); ++i)
    if (attempt.is_running[i]) {
      const VertexReport &result = report.vertices[i];
      VertexReport &whole = attempt.reports[i];
      whole = {result.status, std::max(whole.rung, result.rung),
               whole.n_evaluations + result.n_evaluations, whole.n_steps};
      attempt.is_running[i] = result.status == Status::converged;
    }
}
} // namespace Landau
