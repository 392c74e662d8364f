add_library(landau_full STATIC collective.cc collision_operator.cc element.cc make_space_tables.cc
  make_tables.cc velocity_grids.cc vtu_output.cc)
add_library(Landau::landau ALIAS landau_full)
landau_enable_warnings(landau_full)
landau_precompile(landau_full ${LANDAU_COMMON_DEAL_II_HEADERS})

# deal_ii_setup_target() would add deal.II's own flags, whose -O2 -std=c++17 override ours.
target_link_libraries(landau_full PUBLIC Landau::core)
# It lists hundreds of libraries. Loading all triples the start of a program, and some of VTK's link
# only together with Python.
target_link_options(landau_full PUBLIC LINKER:--as-needed)
if(DEAL_II_VERSION VERSION_GREATER_EQUAL 9.5)
  target_link_libraries(landau_full PUBLIC ${DEAL_II_TARGET_RELEASE})
else()
  target_include_directories(landau_full SYSTEM PUBLIC ${DEAL_II_INCLUDE_DIRS})
  target_compile_definitions(landau_full PUBLIC ${DEAL_II_USER_DEFINITIONS})
  target_link_libraries(landau_full PUBLIC ${DEAL_II_LIBRARIES_RELEASE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # Trilinos 13.2 has templates that could not be instantiated, and never are.
    target_compile_options(landau_full PUBLIC
      -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
  endif()
endif()
