landau_add_suite(solvers batch_matrix.cc krylov.cc point_block_jacobi.cc)
