find_package(GTest REQUIRED)
include(GoogleTest)

add_library(landau_test_main OBJECT main.cc)
target_link_libraries(landau_test_main PUBLIC Landau::core GTest::gtest GTest::gmock
  nlohmann_json::nlohmann_json)
target_include_directories(landau_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(landau_test_main PUBLIC LANDAU_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The kernels that tests instantiate would take twice as long to compile with -O3.
if(NOT LANDAU_ON_GPU)
  target_compile_options(landau_test_main PUBLIC -O1)
endif()
landau_enable_warnings(landau_test_main)
landau_precompile(landau_test_main <gmock/gmock.h> <nlohmann/json.hpp>)

# landau_add_suite(<layer> <sources>...): one executable of core tests, labelled with its layer.
function(landau_add_suite layer)
  add_executable(test-${layer} ${ARGN})
  target_link_libraries(test-${layer} PRIVATE landau_test_main)
  landau_compile_like(test-${layer} landau_test_main)
  gtest_discover_tests(test-${layer} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${layer})
endfunction()

foreach(layer IN LISTS LANDAU_LAYERS)
  add_subdirectory(${layer})
endforeach()

if(LANDAU_WITH_DEAL_II AND 3 IN_LIST LANDAU_DEGREES)
  add_test(NAME package COMMAND ${CMAKE_COMMAND} -DBINARY=${PROJECT_BINARY_DIR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DLINKER=${CMAKE_LINKER_TYPE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/package/run.cmake)
  set_tests_properties(package PROPERTIES LABELS package TIMEOUT 600)
endif()
