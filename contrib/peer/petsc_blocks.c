// PETSc's block Jacobi, with BiCGStab and Jacobi in each block, on the systems of
// bench-block_solves.
//
//   petsc_blocks SYSTEMS.h5

#include "read_dataset.h"

#include <petscksp.h>

int main(int argc, char **argv)
{
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  const Systems s = read_systems(argv[1]);
  const PetscInt size = s.n_systems * s.n_rows;
  PetscInt *starts, *columns;
  PetscCall(PetscMalloc2(size + 1, &starts, s.n_systems * s.n_entries, &columns));
  for (PetscInt i = 0; i <= size; ++i)
    starts[i] = i / s.n_rows * s.n_entries + s.row_starts[i % s.n_rows];
  for (PetscInt k = 0; k < s.n_systems * s.n_entries; ++k)
    columns[k] = k / s.n_entries * s.n_rows + s.columns[k % s.n_entries];

  Mat A;
  Vec x, b;
  KSP outer, *inner;
  PC pc;
  PetscCall(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, size, size, starts, columns, s.values, &A));
  PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, size, s.rhs, &b));
  PetscCall(VecDuplicate(b, &x));
  PetscCall(PetscOptionsInsertString(
      NULL, "-ksp_type preonly -pc_type bjacobi -sub_ksp_type bcgs "
            "-sub_pc_type jacobi -sub_ksp_pc_side right -sub_ksp_rtol 1e-10"));
  PetscCall(KSPCreate(PETSC_COMM_SELF, &outer));
  PetscCall(KSPSetOperators(outer, A, A));
  PetscCall(KSPSetFromOptions(outer));
  PetscCall(KSPGetPC(outer, &pc));
  PetscCall(PCBJacobiSetTotalBlocks(pc, s.n_systems, NULL));

  // The first solve also extracts the blocks, which is not counted.
  double best = 1e300, iterations = 0;
  for (int run = 0; run < 6; ++run) {
    const double start = now();
    PetscCall(KSPSolve(outer, b, x));
    best = PetscMin(best, now() - start);
  }
  PetscCall(PCBJacobiGetSubKSP(pc, NULL, NULL, &inner));
  for (int k = 0; k < s.n_systems; ++k) {
    PetscInt count;
    PetscCall(KSPGetIterationNumber(inner[k], &count));
    iterations += count;
  }
  printf("{\"stored\":%.0f,\"iterations\":%g}\n", s.n_systems / best, iterations / s.n_systems);
  return PetscFinalize();
}
