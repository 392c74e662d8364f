target_sources(landau_core PRIVATE gemm.cc host_matrix.cc rows.cc)
