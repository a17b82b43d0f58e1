# libstreamjit: its API here, and the language tests through it. tests/random has random kernels.
if(NOT TARGET streamjit)
  streamcc_add_test(jit COMMAND sh -c "echo 'skipped: this build has no JIT' && exit 77")
  return()
endif()

add_executable(jit_callers callers.c "${PROJECT_SOURCE_DIR}/compiler/driver/options.c"
                                     "${PROJECT_SOURCE_DIR}/compiler/driver/outputs.c")
target_link_libraries(jit_callers PRIVATE streamcc_settings)

set(locale "${CMAKE_CURRENT_BINARY_DIR}/de_DE")
add_custom_command(OUTPUT "${locale}/LC_NUMERIC" COMMAND localedef -i de_DE -f ISO-8859-1 "${locale}"
                   VERBATIM)
streamcc_add_check_test(jit_api
  SOURCES calls.c cycles.c device.c main.c mistakes.c process.c "${locale}/LC_NUMERIC"
  LIBRARIES streamjit ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}" LC_ALL=de_DE)
target_compile_definitions(jit_api PRIVATE _GNU_SOURCE)
streamcc_add_test(jit_cycles LONG COMMAND jit_api ENVIRONMENT CK_RUN_CASE=cycles JIT_CYCLES=10000)
foreach(target opencl cuda)
  streamcc_add_test(jit_api_${target} COMMAND jit_api ${target} ENVIRONMENT ${${target}_environment})
endforeach()
