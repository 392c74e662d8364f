add_executable(step-1 step-1.cc)
target_link_libraries(step-1 PRIVATE Landau::landau)
