#include <landau/base/error.h>
#include <landau/landau.h>
#include <landau/simulation/checkpoint.h>
#include <landau/simulation/grid_choice.h>
#include <landau/simulation/host_transfer.h>
#include <landau/simulation/mesh_file.h>

using namespace Landau;

struct landau_collider
{
  HostTransfer &transfer(const int species)
  {
    collider->plasma().require_species(species);
    return transfers[species];
  }

  template <class T>
  std::span<T> nodes(T *values, const int species) const
  {
    return {values, static_cast<std::size_t>(collider->plasma().mesh_of(species).n_dofs)};
  }

  std::optional<Collider> collider;
  std::vector<HostTransfer> transfers;
  std::string error;
};

namespace
{
using Pointers = std::initializer_list<const void *>;

/// Runs @p work unless one of the @p pointers is null, and keeps any error.
int keep_error(landau_collider &handle, const Pointers pointers, const std::function<void()> &work)
try {
  require(std::ranges::count(pointers, nullptr) == 0, "An argument is a null pointer.");
  work();
  return 0;
} catch (const std::exception &error) {
  handle.error = error.what();
  return 1;
}

int attempt(landau_collider *handle, const Pointers pointers,
            const std::function<void(Collider &)> &work)
{
  if (handle == nullptr || !handle->collider)
    return 1;
  return keep_error(*handle, pointers, [&] { work(*handle->collider); });
}

int create(landau_collider **result, const Pointers pointers,
           const std::function<Case()> &make_setup)
{
  if (result == nullptr)
    return 1;
  landau_collider *handle = *result = new (std::nothrow) landau_collider;
  if (handle == nullptr)
    return 1;
  return keep_error(*handle, pointers, [&] {
    const Collider &collider = handle->collider.emplace(make_setup());
    for (int a = 0; a < collider.plasma().n_species(); ++a)
      handle->transfers.emplace_back(collider, a);
  });
}

Collider::Vertices convert(const landau_vertices *v)
{
  return {v->count, v->f, v->is_on_device != 0, v->scale, v->electric_field, v->time, v->first};
}

UniformGrid convert(const landau_uniform_grid *grid)
{
  return {grid->n_parallel, grid->n_across, grid->parallel_extent, grid->across_extent,
          grid->magnetic_field};
}

template <class T>
std::span<T> cells(T *values, const landau_uniform_grid *grid)
{
  return {values, std::size_t{1} * grid->n_parallel * grid->n_across};
}

std::vector<Velocity> list_velocities(const double *components, const int n)
{
  require(n >= 0, "There cannot be ", n, " particles.");
  std::vector<Velocity> velocities(n);
  for (Velocity &v : velocities)
    for (int d = 0; d < 3; ++d)
      v[d] = *components++;
  return velocities;
}
} // namespace

int landau_start()
{
  if (Kokkos::is_initialized())
    return 1;
  Kokkos::initialize();
  return 0;
}

int landau_stop()
{
  if (!Kokkos::is_initialized())
    return 1;
  Kokkos::finalize();
  return 0;
}

int landau_create(landau_collider **collider, const char *prepared_case)
{
  return create(collider, {prepared_case}, [&] { return Checkpoint::read_case(prepared_case); });
}

int landau_create_plasma(landau_collider **collider, const int n_species,
                         const landau_species *species, const char *mesh_file,
                         const landau_options *options)
{
  return create(collider, {species, mesh_file, options}, [&] {
    Settings settings;
    for (int a = 0; a < n_species; ++a) {
      const auto [mass, charge, density, temperature] = species[a];
      settings.species.push_back(
          {{"species_" + std::to_string(a), density, temperature, temperature, 0}, mass, charge});
    }
    if (options->coulomb_logarithm != 0)
      settings.coulomb_logarithm = options->coulomb_logarithm;
    if (options->step != 0)
      settings.time.step = options->step;
    settings.check_grids = options->skips_grid_checks == 0;
    return make_case(std::move(settings), [&](auto) { return read_mesh_file(mesh_file); });
  });
}

void landau_destroy(landau_collider *collider)
{
  delete collider;
}

const char *landau_error(const landau_collider *collider)
{
  return collider != nullptr ? collider->error.c_str() : "The collider is a null pointer.";
}

int landau_n_species(const landau_collider *collider)
{
  return collider != nullptr && collider->collider ? collider->collider->plasma().n_species() : -1;
}

int landau_first_unknown(const landau_collider *collider, const int species)
{
  return species >= 0 && species <= landau_n_species(collider)
             ? collider->collider->plasma().first_unknown(species)
             : -1;
}

int landau_nodes(landau_collider *collider, const int species, double *velocities)
{
  return attempt(collider, {velocities}, [&](const Collider &c) {
    for (const Velocity &v : c.nodes(species))
      velocities = std::ranges::copy(v.components, velocities).out;
  });
}

int landau_initialize(landau_collider *collider, const landau_vertices *vertices,
                      const double *states)
{
  return attempt(collider, {vertices, states}, [&](Collider &c) {
    std::vector<BiMaxwellian> list;
    for (int i = 0; i < vertices->count * c.plasma().n_species(); ++i, states += 4)
      list.push_back({states[0], states[1], states[2], states[3]});
    c.initialize(convert(vertices), list);
  });
}

int landau_advance(landau_collider *collider, const landau_vertices *vertices,
                   const double interval, int *outcomes)
{
  return attempt(collider, {vertices, outcomes}, [&](Collider &c) {
    for (const Collider::Outcome outcome : c.advance(convert(vertices), interval))
      *outcomes++ = static_cast<int>(outcome);
  });
}

int landau_moments(landau_collider *collider, const landau_vertices *vertices, double *moments)
{
  return attempt(collider, {vertices, moments}, [&](Collider &c) {
    for (const Moments &m : c.compute_moments(convert(vertices)))
      for (const double value : {m.density, m.transverse_momentum[0], m.transverse_momentum[1],
                                 m.momentum, m.parallel_energy, m.perpendicular_energy})
        *moments++ = value;
  });
}

int landau_evaluate(landau_collider *collider, const landau_vertices *vertices, double *dst)
{
  return attempt(collider, {vertices}, [&](Collider &c) { c.evaluate(dst, convert(vertices)); });
}

int landau_apply_jacobian(landau_collider *collider, const landau_vertices *vertices, double *dst,
                          const double *src)
{
  return attempt(collider, {vertices},
                 [&](Collider &c) { c.apply_jacobian(dst, src, convert(vertices)); });
}

int landau_apply_mass(landau_collider *collider, const landau_vertices *vertices)
{
  return attempt(collider, {vertices}, [&](Collider &c) { c.apply_mass(convert(vertices)); });
}

int landau_apply_inverse_mass(landau_collider *collider, const landau_vertices *vertices)
{
  return attempt(collider, {vertices},
                 [&](Collider &c) { c.apply_inverse_mass(convert(vertices)); });
}

int landau_from_grid(landau_collider *collider, const int species, const double scale,
                     const landau_uniform_grid *grid, double *nodes, const double *values)
{
  return attempt(collider, {grid, nodes, values}, [&](Collider &) {
    collider->transfer(species).from_grid(collider->nodes(nodes, species), cells(values, grid),
                                          convert(grid), scale);
  });
}

int landau_add_to_grid(landau_collider *collider, const int species, const double scale,
                       const landau_uniform_grid *grid, double *values, const double *change)
{
  return attempt(collider, {grid, values, change}, [&](Collider &) {
    collider->transfer(species).add_to_grid(cells(values, grid), collider->nodes(change, species),
                                            convert(grid), scale);
  });
}

int landau_from_particles(landau_collider *collider, const int species, const double scale,
                          const int n_particles, const double *velocities, double *nodes,
                          const double *weights)
{
  return attempt(collider, {velocities, nodes, weights}, [&](Collider &) {
    const std::vector<Velocity> list = list_velocities(velocities, n_particles);
    collider->transfer(species).from_particles(collider->nodes(nodes, species), list,
                                               {weights, list.size()}, scale);
  });
}

int landau_add_to_particles(landau_collider *collider, const int species, const double scale,
                            const int n_particles, const double *velocities, double *weights,
                            const double *f, const double *change)
{
  return attempt(collider, {velocities, weights, f, change}, [&](Collider &) {
    const std::vector<Velocity> list = list_velocities(velocities, n_particles);
    collider->transfer(species).add_to_particles({weights, list.size()}, list,
                                                 collider->nodes(f, species),
                                                 collider->nodes(change, species), scale);
  });
}
