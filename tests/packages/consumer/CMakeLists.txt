# A project that depends on walltally: fetched from REPOSITORY if that is set, or else installed.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(walltally GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(walltally)
else()
  find_package(walltally 1.0 REQUIRED)
endif()

add_executable(with_shared consumer.c)
target_link_libraries(with_shared PRIVATE walltally::walltally)
add_executable(with_static consumer.c)
target_link_libraries(with_static PRIVATE walltally::static)
