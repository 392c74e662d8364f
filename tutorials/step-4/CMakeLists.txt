add_executable(step-4 step-4.cc)
target_link_libraries(step-4 PRIVATE Landau::landau)
