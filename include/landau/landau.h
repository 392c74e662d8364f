#pragma once

/// @file
/// The C interface: Landau::Collider and Landau::HostTransfer, which explain the arguments. Species
/// count from 0. A function returns 0, or 1 after an error that landau_error() then names.

#ifdef __cplusplus
extern "C" {
#endif

typedef struct landau_collider landau_collider;

/// A species and its typical state, in kg, elementary charges, m⁻³ and eV.
typedef struct
{
  double mass, charge, density, temperature;
} landau_species;

/// Zero gives the default of a parameter file.
typedef struct
{
  double coulomb_logarithm, step;
  int skips_grid_checks;
} landau_options;

typedef struct
{
  int count;
  double *f;
  int is_on_device;
  const double *scale, *electric_field;
  double time;
  int first;
} landau_vertices;

typedef struct
{
  int n_parallel, n_across;
  double parallel_extent, across_extent, magnetic_field;
} landau_uniform_grid;

enum
{
  LANDAU_ADVANCED,
  LANDAU_NOT_CONVERGED,
  LANDAU_UNFIT_GRID
};

/// For a caller that does not start and stop Kokkos itself: once each, around all other calls.
int landau_start(void);
int landau_stop(void);

/// Gives a @p collider also after an error, for landau_error() and landau_destroy().
int landau_create(landau_collider **collider, const char *prepared_case);

/// The same for full collisions and a field, on the mesh of radius 1 in @p mesh_file.
int landau_create_plasma(landau_collider **collider, int n_species, const landau_species *species,
                         const char *mesh_file, const landau_options *options);

void landau_destroy(landau_collider *collider);
const char *landau_error(const landau_collider *collider);

int landau_n_species(const landau_collider *collider);

/// The first unknown of @p species; for landau_n_species(), the number of unknowns. −1 after an
/// error.
int landau_first_unknown(const landau_collider *collider, int species);

/// As [unknown][x, y, z].
int landau_nodes(landau_collider *collider, int species, double *velocities);

/// @p states are [vertex][species][density, parallel and perpendicular temperature, drift along z].
int landau_initialize(landau_collider *collider, const landau_vertices *vertices,
                      const double *states);

/// Sets one of the three @p outcomes for each vertex.
int landau_advance(landau_collider *collider, const landau_vertices *vertices, double interval,
                   int *outcomes);

/// As [vertex][species][density, momentum along x, y and z, parallel and perpendicular energy].
int landau_moments(landau_collider *collider, const landau_vertices *vertices, double *moments);

int landau_evaluate(landau_collider *collider, const landau_vertices *vertices, double *dst);
int landau_apply_jacobian(landau_collider *collider, const landau_vertices *vertices, double *dst,
                          const double *src);
int landau_apply_mass(landau_collider *collider, const landau_vertices *vertices);
int landau_apply_inverse_mass(landau_collider *collider, const landau_vertices *vertices);

int landau_from_grid(landau_collider *collider, int species, double scale,
                     const landau_uniform_grid *grid, double *nodes, const double *values);
int landau_add_to_grid(landau_collider *collider, int species, double scale,
                       const landau_uniform_grid *grid, double *values, const double *change);

/// @p velocities are [particle][x, y, z].
int landau_from_particles(landau_collider *collider, int species, double scale, int n_particles,
                          const double *velocities, double *nodes, const double *weights);
int landau_add_to_particles(landau_collider *collider, int species, double scale, int n_particles,
                            const double *velocities, double *weights, const double *f,
                            const double *change);

#ifdef __cplusplus
}
#endif
