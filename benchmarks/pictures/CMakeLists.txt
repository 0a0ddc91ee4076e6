add_executable(pictures_relay relay.c)
target_link_libraries(pictures_relay PRIVATE Threads::Threads)
add_executable(pictures_recording recording.c)
target_link_libraries(pictures_recording PRIVATE tally_account tally_os)
set_target_properties(pictures_relay pictures_recording PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
