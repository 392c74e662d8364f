#include <landau/landau.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
  if (!(condition)) {                                                                              \
    fprintf(stderr, "Line %d: %s\n", __LINE__, landau_error(collider));                            \
    return 1;                                                                                      \
  }

int main(void)
{
  landau_collider *collider = NULL;
  CHECK(landau_start() == 0);
  CHECK(landau_create(&collider, "absent.h5") == 1 && strstr(landau_error(collider), "absent.h5"));
  landau_destroy(collider);
  const landau_species massless = {.charge = 1, .density = 1e20, .temperature = 100};
  CHECK(landau_create_plasma(&collider, 1, &massless, "host/mesh.h5", &(landau_options){0}) == 1 && strstr(landau_error(collider), "mass"));
  landau_destroy(collider);
  CHECK(landau_create(&collider, "case.h5") == 0 && landau_n_species(collider) == 2);

  const int n = landau_first_unknown(collider, 2);
  landau_vertices vertex = {.count = 1, .f = calloc(n, sizeof(double))};
  const double states[] = {1e20, 2400, 1800, 0, 1e20, 500, 500, 0};
  double before[12], after[12];
  int outcome = -1;
  CHECK(landau_initialize(collider, &vertex, states) == 0);
  CHECK(landau_moments(collider, &vertex, before) == 0);
  CHECK(landau_advance(collider, &vertex, -1, &outcome) == 1);
  for (int step = 0; step < 3; ++step)
    CHECK(landau_advance(collider, &vertex, 1e-3, &outcome) == 0 && outcome == LANDAU_ADVANCED);
  CHECK(landau_moments(collider, &vertex, after) == 0);
  CHECK(fabs(after[5] / after[4] - 2) < 1e-3 && after[10] > before[10]);

  free(vertex.f);
  landau_destroy(collider);
  return landau_stop();
}
