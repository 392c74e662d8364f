# A user's project, outside our build: C and Fortran programs on the installed Landau.
cmake_minimum_required(VERSION 4.4)
project(Host C CXX Fortran)
find_package(Landau REQUIRED)

file(COPY_FILE ${Landau_DEFAULT_MESH} ${CMAKE_BINARY_DIR}/mesh.h5)

add_executable(host-c host.c)
add_executable(host-fortran host.f90 ${Landau_FORTRAN_MODULE})
foreach(program host-c host-fortran)
  target_link_libraries(${program} PRIVATE Landau::core)
endforeach()
