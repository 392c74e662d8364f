# landau_add_mpi_test(<target> <ranks> <label> [<argument>...]): runs a program under MPI as a test,
# in a folder of its own.
function(landau_add_mpi_test target n_ranks label)
  set(name ${target}.mpirun=${n_ranks})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}
    COMMAND ${DEAL_II_MPIEXEC} ${DEAL_II_MPIEXEC_NUMPROC_FLAG} ${n_ranks} $<TARGET_FILE:${target}> ${ARGN})
  # Tests run in containers as root, side by side, and on more ranks than there are cores.
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1)
  set_tests_properties(${name} PROPERTIES
    LABELS ${label} PROCESSORS ${n_ranks} TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()
