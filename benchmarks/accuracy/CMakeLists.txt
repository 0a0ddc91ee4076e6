add_executable(shapes shapes.c work.c threads.c services.c processes.c)
target_link_libraries(shapes PRIVATE tally_os)
set_target_properties(shapes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")

foreach(tool IN ITEMS record replay)
  add_executable(accuracy_${tool} ${tool}.c recording_text.c)
  target_link_libraries(accuracy_${tool} PRIVATE tally_collect)
  set_target_properties(accuracy_${tool} PROPERTIES
    OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
endforeach()
