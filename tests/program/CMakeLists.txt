find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

list(JOIN LANDAU_DEGREES " " degrees)
set(environment PYTHONDONTWRITEBYTECODE=1 "LANDAU_DEGREES=${degrees}"
  LANDAU=$<TARGET_FILE:landau> LANDAU_CORE=$<TARGET_FILE:landau-core>
  "LANDAU_MPIEXEC=${DEAL_II_MPIEXEC} ${DEAL_II_MPIEXEC_NUMPROC_FLAG}"
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1) # starts faster, as it probes no network

foreach(suite
    test_results.References test_results.Degrees test_results.Defaults
    test_results.ThreeVelocities test_adaptation.InitialStates test_adaptation.Runs
    test_files.Batches test_files.Checkpoints test_files.Output
    test_input.Parameters test_input.Profiles test_physics.Terms)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES LABELS program TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

if(3 IN_LIST LANDAU_DEGREES)
  foreach(study conductivity relativistic_conductivity juttner runaway_rates avalanche slowing_down
      rates injection relaxation)
    add_test(NAME validation.${study} COMMAND Python3::Interpreter
      ${PROJECT_SOURCE_DIR}/contrib/validate.py --only ${study})
    set_tests_properties(validation.${study} PROPERTIES LABELS validation TIMEOUT 600
      ENVIRONMENT "${environment}")
  endforeach()
  # The longest test starts first.
  set_tests_properties(validation.slowing_down PROPERTIES COST 100)
endif()
