cmake_minimum_required(VERSION 4.4)
project(step-6 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-6 step-6.cc)
target_link_libraries(step-6 PRIVATE Landau::landau)
