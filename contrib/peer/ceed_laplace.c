// libCEED's 3D Laplace product on a mesh file of Landau, for comparison with bench-cell_kernel.
//
//   ceed_laplace MESH COPIES BACKEND...
//
// libCEED has no constraints, so hanging nodes are entries of their own, which spares it their
// work. Its gallery operator stores six numbers at each point, whatever the shape of the cell.

#include "read_dataset.h"

#include <ceed.h>
#include <stdio.h>

typedef struct
{
  int degree, n_dofs, n_rows, n_cells;
  int *cell_dofs;
  double *origins, *sizes;
} Mesh;

static Mesh read_mesh(const char *path)
{
  const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  Mesh mesh;
  int count;
  mesh.degree = *(int *)read_dataset(file, "mesh/degree", H5T_NATIVE_INT, &count);
  mesh.n_dofs = *(int *)read_dataset(file, "mesh/n_dofs", H5T_NATIVE_INT, &count);
  free(read_dataset(file, "mesh/constraint_starts", H5T_NATIVE_INT, &count));
  mesh.n_rows = count - 1;
  mesh.cell_dofs = read_dataset(file, "mesh/cell_dofs", H5T_NATIVE_INT, &count);
  mesh.origins = read_dataset(file, "mesh/cell_origins", H5T_NATIVE_DOUBLE, &count);
  mesh.sizes = read_dataset(file, "mesh/cell_sizes", H5T_NATIVE_DOUBLE, &count);
  mesh.n_cells = count / 3;
  return mesh;
}

static int ascending(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The six numbers of each point, from the corners of the cells.
static CeedVector make_geometry(Ceed ceed, const Mesh *mesh, int n_cells,
                                CeedElemRestriction to_points)
{
  const int n = mesh->degree + 1;
  CeedVector corners, geometry;
  double *x;
  CeedVectorCreate(ceed, 24L * n_cells, &corners);
  CeedVectorGetArrayWrite(corners, CEED_MEM_HOST, &x);
  for (long k = 0; k < 24L * n_cells; ++k) {
    const int d = k / 8 % 3, place = 3 * (k / 24 % mesh->n_cells) + d;
    x[k] = mesh->origins[place] + (k % 8 >> d & 1) * mesh->sizes[place];
  }
  CeedVectorRestoreArray(corners, &x);

  CeedElemRestriction to_corners;
  CeedBasis trilinear;
  CeedQFunction build;
  CeedOperator op;
  CeedElemRestrictionCreateStrided(ceed, n_cells, 8, 3, 24L * n_cells, (CeedInt[]){1, 8, 24},
                                   &to_corners);
  CeedBasisCreateTensorH1Lagrange(ceed, 3, 3, 2, n, CEED_GAUSS, &trilinear);
  CeedQFunctionCreateInteriorByName(ceed, "Poisson3DBuild", &build);
  CeedOperatorCreate(ceed, build, NULL, NULL, &op);
  CeedOperatorSetField(op, "dx", to_corners, trilinear, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "weights", CEED_ELEMRESTRICTION_NONE, trilinear, CEED_VECTOR_NONE);
  CeedOperatorSetField(op, "qdata", to_points, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedElemRestrictionCreateVector(to_points, &geometry, NULL);
  CeedOperatorApply(op, corners, geometry, CEED_REQUEST_IMMEDIATE);
  CeedOperatorDestroy(&op);
  CeedVectorDestroy(&corners);
  return geometry;
}

static void measure(const Mesh *mesh, int n_copies, const char *backend)
{
  const int n = mesh->degree + 1, n_cells = mesh->n_cells * n_copies,
            length = mesh->n_dofs + mesh->n_rows;
  const long per_copy = (long)mesh->n_cells * n * n * n;
  CeedInt *offsets = malloc(sizeof(CeedInt) * per_copy * n_copies);
  for (long k = 0; k < per_copy * n_copies; ++k) {
    const int entry = mesh->cell_dofs[k % per_copy];
    offsets[k] = k / per_copy * length + (entry >= 0 ? entry : mesh->n_dofs - 1 - entry);
  }

  Ceed ceed;
  CeedElemRestriction to_nodes, to_points;
  CeedBasis basis;
  CeedQFunction apply;
  CeedOperator op;
  CeedVector src, dst;
  CeedInit(backend, &ceed);
  CeedElemRestrictionCreate(ceed, n_cells, n * n * n, 1, 1, length * n_copies, CEED_MEM_HOST,
                            CEED_OWN_POINTER, offsets, &to_nodes);
  CeedElemRestrictionCreateStrided(ceed, n_cells, n * n * n, 6, 6 * per_copy * n_copies,
                                   CEED_STRIDES_BACKEND, &to_points);
  CeedVector geometry = make_geometry(ceed, mesh, n_cells, to_points);
  CeedBasisCreateTensorH1Lagrange(ceed, 3, 1, n, n, CEED_GAUSS, &basis);
  CeedQFunctionCreateInteriorByName(ceed, "Poisson3DApply", &apply);
  CeedOperatorCreate(ceed, apply, NULL, NULL, &op);
  CeedOperatorSetField(op, "du", to_nodes, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "qdata", to_points, CEED_BASIS_NONE, geometry);
  CeedOperatorSetField(op, "dv", to_nodes, basis, CEED_VECTOR_ACTIVE);
  CeedElemRestrictionCreateVector(to_nodes, &src, NULL);
  CeedElemRestrictionCreateVector(to_nodes, &dst, NULL);
  CeedVectorSetValue(src, 1);

  // A GPU works ahead of the host until a norm is asked for, so products are timed in runs.
  CeedMemType memory;
  CeedGetPreferredMemType(ceed, &memory);
  const int run_length = memory == CEED_MEM_DEVICE ? 200 : 1;
  double times[1000], norm;
  int count = 0;
  for (double total = 0; count < 6 || (total < 0.3 && count < 1000); ++count) {
    const double start = now();
    for (int i = 0; i < run_length; ++i)
      CeedOperatorApply(op, src, dst, CEED_REQUEST_IMMEDIATE);
    if (memory == CEED_MEM_DEVICE)
      CeedVectorNorm(dst, CEED_NORM_2, &norm);
    times[count] = (now() - start) / run_length;
    total += count > 0 ? times[count] * run_length : 0;
  }
  qsort(times + 1, count - 1, sizeof(double), ascending);
  printf("{\"backend\":\"%s\",\"gdofs\":%g}\n", backend,
         1e-9 * mesh->n_dofs * n_copies / times[(count + 1) / 2]);

  CeedOperatorDestroy(&op);
  CeedElemRestrictionDestroy(&to_nodes);
  CeedVectorDestroy(&geometry);
  CeedVectorDestroy(&src);
  CeedVectorDestroy(&dst);
}

int main(int argc, char **argv)
{
  if (argc < 4)
    return fputs("Usage: ceed_laplace MESH COPIES BACKEND...\n", stderr), 1;
  const Mesh mesh = read_mesh(argv[1]);
  for (int i = 3; i < argc; ++i)
    measure(&mesh, atoi(argv[2]), argv[i]);
  return 0;
}
