# Defines the targets walltally::walltally, the shared library, and walltally::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/walltally-targets.cmake")
