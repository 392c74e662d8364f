landau_add_suite(matrix_free cell_loops.cc operators.cc quadrature.cc)

# The target only tells clang-tidy the flags.
add_library(wrong-functors OBJECT EXCLUDE_FROM_ALL wrong_functors.cc)
target_link_libraries(wrong-functors PRIVATE landau_test_main)
if(NOT LANDAU_ON_GPU)
  add_test(NAME WrongFunctors.MeetStaticAsserts COMMAND ${CMAKE_COMMAND}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    "-DFLAGS=$<TARGET_PROPERTY:wrong-functors,COMPILE_OPTIONS>;-I$<JOIN:$<TARGET_PROPERTY:wrong-functors,INCLUDE_DIRECTORIES>,;-I>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/wrong_functors.cmake)
  set_tests_properties(WrongFunctors.MeetStaticAsserts PROPERTIES LABELS matrix_free)
endif()
