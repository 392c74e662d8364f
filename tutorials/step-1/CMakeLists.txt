cmake_minimum_required(VERSION 4.4)
project(step-1 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-1 step-1.cc)
target_link_libraries(step-1 PRIVATE Landau::landau)
