// What the drivers share: the clock, and reading Landau's HDF5 files.

#pragma once

#include <hdf5.h>
#include <stdlib.h>
#include <time.h>

static void *read_dataset(hid_t file, const char *name, hid_t type, int *count)
{
  const hid_t set = H5Dopen2(file, name, H5P_DEFAULT);
  if (set < 0)
    exit(1);
  *count = H5Sget_simple_extent_npoints(H5Dget_space(set));
  void *data = malloc(*count * H5Tget_size(type));
  H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  return data;
}

static double now(void)
{
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

// Systems with one pattern, as bench-block_solves writes them.
typedef struct
{
  int n_systems, n_rows, n_entries;
  int *row_starts, *columns;
  double *values, *rhs;
} Systems;

static inline Systems read_systems(const char *path)
{
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  Systems s;
  int count;
  s.row_starts = (int *)read_dataset(file, "row_starts", H5T_NATIVE_INT, &count);
  s.n_rows = count - 1;
  s.columns = (int *)read_dataset(file, "columns", H5T_NATIVE_INT, &s.n_entries);
  s.values = (double *)read_dataset(file, "values", H5T_NATIVE_DOUBLE, &count);
  s.rhs = (double *)read_dataset(file, "rhs", H5T_NATIVE_DOUBLE, &count);
  s.n_systems = count / s.n_rows;
  return s;
}
