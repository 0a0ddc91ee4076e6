# Embeds sitecustomize.py in the command, as the string python_hook.
set(hook "${CMAKE_CURRENT_LIST_DIR}/sitecustomize.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${hook}")
file(READ "${hook}" hook_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," hook_bytes "${hook_bytes}")
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/python_hook.c"
  CONTENT "const char python_hook[] = { ${hook_bytes} 0 };\n")
target_sources(tally_collect PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/python_hook.c")
