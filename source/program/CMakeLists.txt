find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)
find_library(MUPARSER_LIBRARY muparser REQUIRED)

add_executable(landau main.cc csv_file.cc formula.cc known_species.cc parameter_file.cc parameters.cc
  profile_file.cc text.cc vtu_series.cc)
target_include_directories(landau SYSTEM PRIVATE ${LIBCSV_INCLUDE_DIR})
target_link_libraries(landau PRIVATE Landau::landau ${LIBCSV_LIBRARY} ${MUPARSER_LIBRARY})
landau_compile_like(landau landau_full)
