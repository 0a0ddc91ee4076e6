cmake_minimum_required(VERSION 3.18)
project(walltally VERSION 1.0.0 DESCRIPTION "Says where a program's time went" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(WALLTALLY_COMMAND "Build the command as well as the library" ${top_level})
option(WALLTALLY_TESTS "Build the tests, examples and benchmarks" OFF)
option(WALLTALLY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(WALLTALLY_WERROR "Treat warnings as errors" OFF)
set(WALLTALLY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(cmake/Flags.cmake)
include(cmake/Layer.cmake)
find_package(Threads REQUIRED)

add_subdirectory(src)

if(WALLTALLY_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  if(EXISTS "${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt")
    add_subdirectory(examples)
  endif()
elseif(WALLTALLY_COMMAND)
  add_subdirectory(benchmarks/accuracy EXCLUDE_FROM_ALL) # the workload of scripts/demo
endif()
if(WALLTALLY_FUZZ)
  add_subdirectory(fuzz)
endif()
