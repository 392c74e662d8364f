cmake_minimum_required(VERSION 4.4)
project(step-5 CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Landau REQUIRED)
endif()

add_executable(step-5 step-5.cc)
target_link_libraries(step-5 PRIVATE Landau::landau)
