# Each NAME.c is a libFuzzer target, which scripts/fuzz starts from the files in seeds/NAME.
file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS targets)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz_${name} "${source}")
  target_link_libraries(fuzz_${name} PRIVATE tally_bench tally_report)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
