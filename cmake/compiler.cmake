# Flags that users of the core share with it, the SIMD width they imply, and our own warnings.

include(CheckCXXSymbolExists)

if(Kokkos_ENABLE_CUDA)
  # nvcc 13 stops at C++20 and GCC 15, so the core keeps to what they know.
  set(LANDAU_CXX_STANDARD 20)
else()
  set(LANDAU_CXX_STANDARD 23)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR
      "Landau needs GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
  endif()
endif()
# The mdspan of Kokkos 4 clashes with that of C++23.
if(Kokkos_ENABLE_IMPL_MDSPAN AND Kokkos_VERSION VERSION_LESS 5)
  set(LANDAU_CXX_STANDARD 20)
endif()
target_compile_features(landau_core PUBLIC cxx_std_${LANDAU_CXX_STANDARD})
# Strict ISO mode would forbid fused multiply-adds.
target_compile_options(landau_core PUBLIC -ffp-contract=fast -fno-math-errno)
if(LANDAU_ARCHITECTURE)
  set(CMAKE_REQUIRED_FLAGS -march=${LANDAU_ARCHITECTURE})
  target_compile_options(landau_core PUBLIC ${CMAKE_REQUIRED_FLAGS})
endif()

check_cxx_symbol_exists(__AVX512F__ "" LANDAU_${LANDAU_ARCHITECTURE}_HAS_AVX512)
check_cxx_symbol_exists(__AVX__ "" LANDAU_${LANDAU_ARCHITECTURE}_HAS_AVX)
unset(CMAKE_REQUIRED_FLAGS)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_ENABLE_SYCL)
  set(LANDAU_ON_GPU ON)
  set(LANDAU_SIMD_BYTES 0)
elseif(LANDAU_${LANDAU_ARCHITECTURE}_HAS_AVX512)
  set(LANDAU_SIMD_BYTES 64)
elseif(LANDAU_${LANDAU_ARCHITECTURE}_HAS_AVX)
  set(LANDAU_SIMD_BYTES 32)
else()
  set(LANDAU_SIMD_BYTES 16)
endif()

if(Kokkos_ENABLE_CUDA)
  target_compile_options(landau_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:--expt-relaxed-constexpr>)
endif()

function(landau_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<BOOL:${LANDAU_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
landau_enable_warnings(landau_core)

# GNU ld takes 20 s over the hundreds of libraries that deal.II brings, and gold 2 s.
if(PROJECT_IS_TOP_LEVEL AND LANDAU_WITH_DEAL_II)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=gold LANDAU_HAS_GOLD)
  if(LANDAU_HAS_GOLD AND NOT CMAKE_LINKER_TYPE)
    set(CMAKE_LINKER_TYPE GOLD)
  endif()
endif()

# Most of the time for a small file goes into parsing libraries. nvcc has no precompiled headers.
function(landau_precompile target)
  if(NOT LANDAU_ON_GPU)
    target_precompile_headers(${target} PRIVATE <Kokkos_Core.hpp> <filesystem> <functional> ${ARGN})
  endif()
endfunction()

# Gives a target our warnings, and the precompiled headers of one with the same flags.
function(landau_compile_like target model)
  landau_enable_warnings(${target})
  if(NOT LANDAU_ON_GPU)
    target_precompile_headers(${target} REUSE_FROM ${model})
  endif()
endfunction()

landau_precompile(landau_core)
set(LANDAU_COMMON_DEAL_II_HEADERS <deal.II/distributed/tria.h> <deal.II/dofs/dof_tools.h>
  <deal.II/fe/fe_q.h> <deal.II/fe/fe_values.h> <deal.II/fe/mapping_q.h>
  <deal.II/grid/grid_generator.h> <deal.II/lac/la_parallel_vector.h>)
