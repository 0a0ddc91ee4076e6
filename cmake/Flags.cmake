# The language, warnings and sanitizers that every target is built with.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Lists and the report's type tables reach typed pointers through void *: hence no strict aliasing.
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fno-strict-aliasing -ffunction-sections -fdata-sections
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
# Symbols are bound at start-up, or every forked child would look up the same ones again.
add_link_options(LINKER:--gc-sections LINKER:-z,now)

if(WALLTALLY_WERROR)
  add_compile_options(-Werror)
endif()
if(WALLTALLY_SANITIZE)
  add_compile_options(-fsanitize=${WALLTALLY_SANITIZE} -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WALLTALLY_SANITIZE})
endif()
if(WALLTALLY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
