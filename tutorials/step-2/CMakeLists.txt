cmake_minimum_required(VERSION 4.4)
project(step-2 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-2 step-2.cc)
target_link_libraries(step-2 PRIVATE Landau::landau)
