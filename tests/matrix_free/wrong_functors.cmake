# Compiles wrong_functors.cc with COMPILER and FLAGS, and expects a message for each mistake.
execute_process(
  COMMAND ${COMPILER} -std=c++23 -fsyntax-only -DLANDAU_COMPILE_MISTAKES ${FLAGS}
    ${CMAKE_CURRENT_LIST_DIR}/wrong_functors.cc
  ERROR_VARIABLE messages)
foreach(expected "A point functor says what it gets" "A point functor needs operator"
    "A cell or face functor needs operator")
  if(NOT messages MATCHES "static.assert[^\n]*${expected}")
    message(FATAL_ERROR "No static_assert said '${expected}':\n${messages}")
  endif()
endforeach()
