cmake_minimum_required(VERSION 4.4)
project(step-4 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-4 step-4.cc)
target_link_libraries(step-4 PRIVATE Landau::landau)
