add_executable(step-3 step-3.cc)
target_link_libraries(step-3 PRIVATE Landau::landau)
