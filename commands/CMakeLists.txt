# The program that streamcc hands run, verify, bench and tune to. It has the same place, seen from
# streamcc, in the build folder and in an installation.
set(folder libexec/streamcc)
target_compile_definitions(streamcc PRIVATE STREAMCC_COMMANDS="../${folder}/streamcc-commands")

# They cannot run without the JIT, so a project that only compiles kernels is spared building them.
if(NOT STREAMCC_JIT AND NOT STREAMCC_TESTS AND NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/main.c")

find_package(PNG QUIET)
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
if(NOT PNG_FOUND)
  message(NOTICE "streamcc run is built without PNG files, which need libpng (libpng-dev)")
  list(FILTER sources EXCLUDE REGEX "/formats/image_[a-z]+\\.c$")
endif()
if(NOT CSV_INCLUDE_DIR OR NOT CSV_LIBRARY)
  message(NOTICE "streamcc run is built without CSV files, which need libcsv (libcsv-dev)")
  list(FILTER sources EXCLUDE REGEX "/formats/csv[a-z_]*\\.c$")
endif()

streamcc_embed(OUTPUT ceilings_source.c NAME bench_ceilings_source FILES bench/ceilings.sk)
list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/ceilings_source.c")

# Tests link this part.
add_library(streamcc_commands STATIC ${sources} ../compiler/driver/options.c
                                                ../compiler/driver/outputs.c)
target_include_directories(streamcc_commands PUBLIC .)
target_compile_definitions(streamcc_commands PUBLIC _GNU_SOURCE)
target_link_libraries(streamcc_commands PUBLIC streamcc_jit streamcc_settings
                                               streamcc_tuning streamrt OpenMP::OpenMP_C)
if(PNG_FOUND)
  target_link_libraries(streamcc_commands PRIVATE PNG::PNG)
else()
  target_compile_definitions(streamcc_commands PRIVATE WITHOUT_PNG)
endif()
if(CSV_INCLUDE_DIR AND CSV_LIBRARY)
  target_include_directories(streamcc_commands SYSTEM PRIVATE "${CSV_INCLUDE_DIR}")
  target_link_libraries(streamcc_commands PRIVATE "${CSV_LIBRARY}")
else()
  target_compile_definitions(streamcc_commands PRIVATE WITHOUT_CSV)
endif()

add_executable(streamcc-commands main.c)
target_link_libraries(streamcc-commands PRIVATE streamcc_commands)
add_dependencies(streamcc streamcc-commands)

cmake_path(SET installed NORMALIZE "${CMAKE_INSTALL_BINDIR}/../${folder}")
cmake_path(SET installed_full NORMALIZE "${CMAKE_INSTALL_FULL_BINDIR}/../${folder}")
file(RELATIVE_PATH to_lib "${installed_full}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(streamcc-commands PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}" INSTALL_RPATH "$ORIGIN/${to_lib}")
install(TARGETS streamcc-commands DESTINATION "${installed}")
