# Finds the libraries and attaches those of the core to landau_core.

find_package(Kokkos 3.4 REQUIRED)
set(LANDAU_KOKKOS_BACKEND "" CACHE STRING "Back end that Kokkos must have, such as CUDA or OPENMP")
if(LANDAU_KOKKOS_BACKEND AND NOT Kokkos_ENABLE_${LANDAU_KOKKOS_BACKEND})
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} has no ${LANDAU_KOKKOS_BACKEND} back end. "
    "Set Kokkos_ROOT to one that has, and configure with --fresh.")
endif()
if(TARGET trilinos_kokkoscore)
  # The Kokkos::kokkos of Debian's Trilinos 13 names an include directory that does not exist.
  target_include_directories(landau_core SYSTEM PUBLIC ${Kokkos_INCLUDE_DIRS})
  target_link_libraries(landau_core PUBLIC trilinos_kokkoscore)
else()
  target_link_libraries(landau_core PUBLIC Kokkos::kokkos)
endif()

if(Kokkos_ENABLE_CUDA)
  set(LANDAU_WITH_CUBLAS ON)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(landau_core PRIVATE CUDA::cublas CUDA::cusolver)
endif()

set(BLA_VENDOR OpenBLAS CACHE STRING "Provider of BLAS and LAPACK")
find_package(LAPACK REQUIRED)
target_link_libraries(landau_core PUBLIC LAPACK::LAPACK)

if(LANDAU_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(landau_core PUBLIC MPI::MPI_CXX)
endif()

# deal.II loads the parallel HDF5, and a process must hold only one.
set(HDF5_PREFER_PARALLEL ${LANDAU_WITH_DEAL_II})
if(LANDAU_WITH_DEAL_II AND NOT HDF5_ROOT) # Debian's CMake files of HDF5 2 ignore the preference
  find_path(HDF5_DIR hdf5-config.cmake NO_DEFAULT_PATH
    PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/hdf5_openmpi)
endif()
find_package(HDF5 REQUIRED COMPONENTS C)
target_link_libraries(landau_core PRIVATE HDF5::HDF5)

find_package(Boost 1.74 REQUIRED CONFIG)
target_link_libraries(landau_core PRIVATE $<BUILD_LOCAL_INTERFACE:Boost::headers>)

find_package(nlohmann_json 3 REQUIRED)
target_link_libraries(landau_core PRIVATE $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)

if(LANDAU_WITH_DEAL_II)
  find_package(deal.II 9.4 REQUIRED)
  if(NOT DEAL_II_WITH_P4EST OR NOT DEAL_II_WITH_TRILINOS)
    message(FATAL_ERROR "Landau needs a deal.II with p4est and Trilinos; the one in "
      "${DEAL_II_PATH} lacks one of them.")
  endif()
endif()
