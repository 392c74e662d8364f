add_executable(test-trilinos tpetra.cc)
target_link_libraries(test-trilinos PRIVATE landau_mpi_test_main)
landau_compile_like(test-trilinos landau_mpi_test_main)

if(3 IN_LIST LANDAU_DEGREES)
  landau_add_mpi_test(test-trilinos 1 trilinos)
  landau_add_mpi_test(test-trilinos 3 trilinos)
endif()
