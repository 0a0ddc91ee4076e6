add_executable(shapes shapes.c work.c threads.c services.c processes.c)
target_link_libraries(shapes PRIVATE tally_os)
set_target_properties(shapes PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmarks")
