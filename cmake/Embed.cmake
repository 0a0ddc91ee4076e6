# walltally_embed(TARGET SYMBOL FILE...) gives the target `const char SYMBOL[]`: the files' text,
# joined and ended with a zero. The build runs this same file as a script to make the source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(bytes "")
  foreach(input IN LISTS INPUTS)
    file(READ "${input}" digits HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${digits}")
    string(APPEND bytes "${characters}\n")
  endforeach()
  file(WRITE "${OUTPUT}" "const char ${SYMBOL}[] = {\n${bytes}0 };\n")
  return()
endif()

function(walltally_embed target symbol)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DINPUTS=${ARGN}" "-DOUTPUT=${source}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${symbol}" VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()
