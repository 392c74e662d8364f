add_executable(step-2 step-2.cc)
target_link_libraries(step-2 PRIVATE Landau::landau)
