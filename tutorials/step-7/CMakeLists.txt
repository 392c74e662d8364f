cmake_minimum_required(VERSION 4.4)
project(step-7 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-7 step-7.cc)
target_link_libraries(step-7 PRIVATE Landau::landau)
