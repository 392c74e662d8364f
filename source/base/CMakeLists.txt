target_sources(landau_core PRIVATE crew.cc gemm.cc host_matrix.cc rows.cc)
