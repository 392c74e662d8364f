#include <landau/simulation/case_stepper.h>
#include <landau/simulation/checkpoint.h>
#include <landau/simulation/collider.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/initial_state.h>
#include <landau/simulation/linearization.h>

namespace Landau
{
namespace
{
using Values = BatchOperator::Values;

/// Values of f in one slab.
constexpr int slab_entries = on_gpu ? 1 << 25 : 1 << 18;

/// The case whose grids have, at scale 1 and level 0, the size that its vertex 0 starts with.
Case with_fixed_grids(Case setup)
{
  setup.settings.validate();
  BatchOperator batch_operator(setup.plasma);
  const Batch first = make_batch(setup.plasma, 1);
  place_initial_state(setup, GridLadder(batch_operator, find_movable_grids(setup)), first);
  for (int g = 0; g < setup.plasma.n_grids(); ++g)
    setup.plasma.grids[g].unit = first.velocity_scales(setup.plasma, g)[0];
  return setup;
}

/// dst = src × s³, or over it, at the vertices whose entry of @p scales is not 0.
void convert(const Values &dst, const Values &src, const DeviceView<double *> &units,
             const DeviceView<double *> &scales, const bool divide)
{
  const int n = dst.extent_int(1);
  for_each_index(
      "Landau::Collider::convert", static_cast<int>(dst.size()), KOKKOS_LAMBDA(const int k) {
        if (const double s = units(k % n) * scales(k / n); s != 0)
          dst.data()[k] = divide ? src.data()[k] / (s * s * s) : src.data()[k] * (s * s * s);
      });
}
} // namespace

/// The library stores s³ f, so the caller's arrays pass through work space, a slab at a time.
struct Collider::State
{
  struct Slab
  {
    VertexRange range;
    Batch batch;
    Conditions conditions;
    bool is_on_device;
  };

  explicit State(const Case &given) : setup(with_fixed_grids(given)), tools(setup)
  {
    std::vector<double> list;
    for (int a = 0; a < setup.plasma.n_species(); ++a)
      list.resize(setup.plasma.first_unknown(a + 1),
                  setup.plasma.grids[setup.plasma.species[a].grid].unit);
    units = to_device("Landau::Collider::units", list);
  }

  Values work_space(const int slot, const Slab &slab)
  {
    return Values(storage[slot].reserve(slab.range.size() * units.size()), slab.range.size(),
                  units.size());
  }

  /// The slab's part of the caller's @p array on the device: itself, or a copy.
  Values view(const double *array, const Slab &slab)
  {
    require(array != nullptr, "An array of the shape of f is a null pointer.");
    const double *part = array + slab.range.begin * units.size();
    if (slab.is_on_device || !on_gpu)
      return Values(const_cast<double *>(part), slab.range.size(), units.size());
    Values copy = work_space(0, slab);
    copy_to_device(copy.data(), part, copy.size());
    return copy;
  }

  Values load(const int slot, const double *array, const Slab &slab)
  {
    Values values = work_space(slot, slab);
    convert(values, view(array, slab), units, slab.batch.scale, false);
    return values;
  }

  /// The reverse, for the vertices whose entry of @p scales is not 0.
  void store(double *array, const Values &values, const Slab &slab,
             const DeviceView<double *> &scales)
  {
    const Values target = view(array, slab);
    convert(target, values, units, scales, true);
    if (double *part = array + slab.range.begin * units.size(); part != target.data())
      copy_to_host(part, target.data(), target.size());
  }

  /// Calls work(slab) with its f loaded.
  void for_each_slab(const Vertices &vertices, const std::function<void(const Slab &)> &work)
  {
    const int n_known = setup.settings.n_vertices;
    require(vertices.count >= 0 && vertices.first >= 0 &&
                (n_known == 1 || vertices.count <= n_known - vertices.first),
            "There cannot be ", vertices.count, " vertices from number ", vertices.first,
            " on, in a case with ", n_known, ".");
    for (int i = 0; i < vertices.count && vertices.scale != nullptr; ++i)
      require(vertices.scale[i] > 0, "Vertex ", vertices.first + i, " has the scale ",
              vertices.scale[i], "; it must be positive.");
    VertexRange{0, vertices.count}.for_each_slab(
        1 + slab_entries / units.extent_int(0), [&](const VertexRange &range) {
          const auto upload = [&](const double *values) {
            return to_device("Landau::Collider::values",
                             values != nullptr
                                 ? std::vector(values + range.begin, values + range.end)
                                 : std::vector(range.size(), 1.));
          };
          const int first = vertices.first + range.begin;
          Slab slab = {
              range,
              {.scale = upload(vertices.scale), .first_vertex = first},
              make_conditions(setup.settings, {first, first + range.size()}, vertices.time),
              vertices.is_on_device};
          if (vertices.electric_field != nullptr)
            slab.conditions.electric_field = upload(vertices.electric_field);
          slab.batch.f = load(1, vertices.f, slab);
          work(slab);
        });
    Kokkos::fence();
  }

  /// Sets @p dst to what map(result, slab) gives.
  void transform(double *dst, const Vertices &vertices,
                 const std::function<void(const Values &, const Slab &)> &map)
  {
    for_each_slab(vertices, [&](const Slab &slab) {
      const Values result = work_space(2, slab);
      map(result, slab);
      store(dst, result, slab, slab.batch.scale);
    });
  }

  Case setup;
  CaseStepper tools;
  /// VelocityGrid::unit for each unknown.
  DeviceView<double *> units;
  std::vector<Workspace<double>> storage{4, Workspace<double>("Landau::Collider::slab")};
  Footprints footprints;
};

Collider::Collider(const Case &setup)
{
  require(Kokkos::is_initialized(), "Initialize Kokkos before a Collider is created.");
  state = std::make_unique<State>(setup);
}

Collider::Collider(const std::filesystem::path &prepared_case)
    : Collider(Checkpoint::read_case(prepared_case))
{
}

Collider::~Collider() = default;

const Plasma &Collider::plasma() const
{
  return state->setup.plasma;
}

const Discretization &Collider::discretization() const
{
  return state->tools.batch_operator.discretization();
}

std::vector<Velocity> Collider::nodes(const int species) const
{
  plasma().require_species(species);
  const VelocityGrid &grid = plasma().grids[plasma().species[species].grid];
  const std::vector<double> x = grid.mesh.node_coordinates();
  std::vector<Velocity> velocities;
  for (std::size_t i = 0; i < x.size(); i += grid.mesh.dim)
    velocities.push_back(grid.unit * to_velocity(grid.mesh.dim, &x[i]));
  return velocities;
}

void Collider::add_term(const std::shared_ptr<Term> &term)
{
  state->tools.add_term(term);
}

void Collider::initialize(const Vertices &vertices, const std::span<const BiMaxwellian> states)
{
  const std::size_t n = plasma().n_species();
  require(states.size() == n * vertices.count, "Each vertex needs a state of each species.");
  state->for_each_slab(vertices, [&](const State::Slab &slab) {
    state->tools.batch_operator.initialize(
        slab.batch, states.subspan(n * slab.range.begin, n * slab.range.size()));
    state->store(vertices.f, slab.batch.f, slab, slab.batch.scale);
  });
}

std::vector<Collider::Outcome> Collider::advance(const Vertices &vertices, const double interval)
{
  // A bad number in a late slab must not leave the early ones advanced.
  for (int i = 0; i < vertices.count; ++i)
    for (const double *values : {vertices.scale, vertices.electric_field})
      require(values == nullptr || std::isfinite(values[i]), "The scale or the field of vertex ",
              vertices.first + i, " is not finite.");

  std::vector<Outcome> outcomes;
  state->for_each_slab(vertices, [&](const State::Slab &slab) {
    const StepReport report =
        state->tools.integrator.advance(slab.batch, interval, slab.conditions);
    std::vector<int> unfit;
    if (state->setup.settings.check_grids) {
      state->tools.survey.measure(state->footprints, slab.batch);
      unfit = state->tools.grid_check.find_faults(state->footprints);
    }
    std::vector<double> scales = to_host(slab.batch.scale);
    for (int i = 0; i < slab.range.size(); ++i) {
      outcomes.push_back(report.vertices[i].status != Status::converged ? Outcome::not_converged
                         : std::ranges::binary_search(unfit, i)         ? Outcome::unfit_grid
                                                                        : Outcome::advanced);
      if (outcomes.back() != Outcome::advanced)
        scales[i] = 0;
    }
    state->store(vertices.f, slab.batch.f, slab, to_device("Landau::Collider::scales", scales));
  });
  return outcomes;
}

std::vector<Moments> Collider::compute_moments(const Vertices &vertices)
{
  std::vector<Moments> moments;
  state->for_each_slab(vertices, [&](const State::Slab &slab) {
    std::ranges::copy(state->tools.batch_operator.compute_moments(slab.batch),
                      std::back_inserter(moments));
  });
  return moments;
}

void Collider::evaluate(double *dst, const Vertices &vertices)
{
  state->transform(dst, vertices, [&](const Values &result, const State::Slab &slab) {
    state->tools.batch_operator.evaluate(result, slab.batch, slab.conditions);
  });
}

void Collider::apply_jacobian(double *dst, const double *src, const Vertices &vertices)
{
  state->transform(dst, vertices, [&](const Values &result, const State::Slab &slab) {
    state->tools.batch_operator.apply_jacobian(result, state->load(3, src, slab), slab.batch,
                                               slab.conditions);
  });
}

void Collider::apply_mass(const Vertices &vertices)
{
  state->transform(vertices.f, vertices, [&](const Values &result, const State::Slab &slab) {
    state->tools.batch_operator.apply_mass(result, slab.batch.f);
  });
}

void Collider::apply_inverse_mass(const Vertices &vertices)
{
  Linearization mass(state->tools.batch_operator);
  state->transform(vertices.f, vertices, [&](const Values &result, const State::Slab &slab) {
    Kokkos::deep_copy(result, 0.);
    mass.reinit({.f = result}, {.mass = 1, .stiffness = 0});
    mass.solve_blocks(flatten(result), flatten(slab.batch.f),
                      {.method = KrylovMethod::cg, .krylov = {.tolerance = 1e-14}})
        .require_converged();
  });
}
} // namespace Landau
