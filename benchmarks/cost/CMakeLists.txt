foreach(name IN ITEMS crowd ping_pong)
  add_executable(cost_${name} "${PROJECT_SOURCE_DIR}/tests/programs/${name}.c")
  target_link_libraries(cost_${name} PRIVATE Threads::Threads)
  set_target_properties(cost_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
endforeach()

add_executable(cost_inherit inherit.c)
target_link_libraries(cost_inherit PRIVATE tally_collect)
set_target_properties(cost_inherit PROPERTIES
  OUTPUT_NAME inherit RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
