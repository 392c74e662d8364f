add_executable(step-5 step-5.cc)
target_link_libraries(step-5 PRIVATE Landau::landau)
