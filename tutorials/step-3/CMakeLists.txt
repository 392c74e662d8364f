cmake_minimum_required(VERSION 4.4)
project(step-3 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-3 step-3.cc)
target_link_libraries(step-3 PRIVATE Landau::landau)
