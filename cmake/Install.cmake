# What `cmake --install` gives. Each file finds the others by a relative path, so the tree can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/walltally")
set(data_folder "${CMAKE_INSTALL_DATADIR}")

set_target_properties(walltally_static PROPERTIES EXPORT_NAME static)
install(TARGETS walltally walltally_static EXPORT walltally
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS walltally_malloc)
install(FILES include/walltally.h TYPE INCLUDE)
install(FILES docs/report.schema.json DESTINATION "${data_folder}/walltally")
install(FILES LICENSE TYPE DOC)

install(EXPORT walltally NAMESPACE walltally:: FILE walltally-targets.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(walltally-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/walltally-config.cmake "${PROJECT_BINARY_DIR}/walltally-config-version.cmake"
  DESTINATION "${package_folder}")

file(RELATIVE_PATH library_to_headers
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/walltally.pc.in walltally.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/walltally.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(NOT WALLTALLY_COMMAND)
  return()
endif()

install(TARGETS walltally_command)
file(RELATIVE_PATH command_to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(tally_collect PRIVATE WALLTALLY_LIBRARY_FOLDER="${command_to_library}")

if(TARGET walltally_pages)
  set(completions "${PROJECT_BINARY_DIR}/completions")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/man/" TYPE MAN)
  install(FILES "${completions}/walltally.bash" RENAME walltally
    DESTINATION "${data_folder}/bash-completion/completions")
  install(FILES "${completions}/walltally.fish"
    DESTINATION "${data_folder}/fish/vendor_completions.d")
  install(FILES "${completions}/_walltally" DESTINATION "${data_folder}/zsh/site-functions")
  # Under /usr, Debian's zsh looks only here.
  install(FILES "${completions}/_walltally" DESTINATION "${data_folder}/zsh/vendor-completions"
    COMPONENT debian EXCLUDE_FROM_ALL)
endif()
