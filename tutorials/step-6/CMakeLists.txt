add_executable(step-6 step-6.cc)
target_link_libraries(step-6 PRIVATE Landau::landau)
