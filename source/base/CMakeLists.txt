target_sources(landau_core PRIVATE crew.cc gemm.cc host_matrix.cc rows.cc)
if(LANDAU_WITH_CUBLAS)
  target_sources(landau_core PRIVATE gemm_cuda.cc)
endif()
