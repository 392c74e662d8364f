add_library(landau_sample_meshes OBJECT sample_meshes.cc)
target_link_libraries(landau_sample_meshes PUBLIC Landau::landau)
landau_compile_like(landau_sample_meshes landau_full)

add_executable(write-meshes write_meshes.cc)
target_link_libraries(write-meshes PRIVATE landau_sample_meshes)
landau_compile_like(write-meshes landau_full)

add_library(landau_mpi_test_main OBJECT main.cc)
target_link_libraries(landau_mpi_test_main PUBLIC Landau::landau GTest::gtest GTest::gmock
  nlohmann_json::nlohmann_json)
target_include_directories(landau_mpi_test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(landau_mpi_test_main PUBLIC LANDAU_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(landau_mpi_test_main PUBLIC -O1)
landau_enable_warnings(landau_mpi_test_main)
# GoogleMock must precede deal.II's macro Assert.
landau_precompile(landau_mpi_test_main <gmock/gmock.h> <nlohmann/json.hpp>
  ${LANDAU_COMMON_DEAL_II_HEADERS})

add_executable(test-mesh make_tables.cc products.cc vtu_output.cc)
if(3 IN_LIST LANDAU_DEGREES)
  target_sources(test-mesh PRIVATE adaptation.cc collision_operator.cc)
endif()
target_link_libraries(test-mesh PRIVATE landau_sample_meshes landau_mpi_test_main)
landau_compile_like(test-mesh landau_mpi_test_main)

include(${PROJECT_SOURCE_DIR}/cmake/mpi_test.cmake)
landau_add_mpi_test(test-mesh 1 mesh)
landau_add_mpi_test(test-mesh 2 mesh --gtest_filter=Distributed*)
landau_add_mpi_test(test-mesh 3 mesh --gtest_filter=Distributed*)
