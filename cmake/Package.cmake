# What `cpack` makes: a .deb and a tarball, each of all that `cmake --install` gives.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The walltally authors")
set(CPACK_PACKAGE_DESCRIPTION
  "A command and a C library that split a run's time into the program's own and
what the machine took, compare benchmarks, and read GC logs and kernel traces.")
set(CPACK_PACKAGE_FILE_NAME "walltally-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
if(WALLTALLY_STATIC)
  string(APPEND CPACK_PACKAGE_FILE_NAME "-static")
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageDebian.cmake")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(NOT WALLTALLY_STATIC)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13 | libarchive13t64") # loaded, and not linked
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libbabeltrace2-0)
endif()

include(CPack)
