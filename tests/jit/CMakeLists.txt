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

# The library's own sources, so that the linker can wrap their allocations. They find the
# preprocessor beside the program.
get_target_property(library_sources streamjit SOURCES)
list(TRANSFORM library_sources PREPEND "${PROJECT_SOURCE_DIR}/compiler/jit/library/")
add_executable(jit_memory memory.c ../runtime/allocations.c ${library_sources})
target_compile_definitions(jit_memory PRIVATE $<TARGET_PROPERTY:streamjit,COMPILE_DEFINITIONS>)
target_include_directories(jit_memory PRIVATE $<TARGET_PROPERTY:streamjit,INCLUDE_DIRECTORIES>)
target_link_libraries(jit_memory PRIVATE streamcc_jit streamcc_settings)
target_link_options(jit_memory PRIVATE $<TARGET_PROPERTY:runtime_allocations,INTERFACE_LINK_OPTIONS>)
set_target_properties(jit_memory PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runtime")
add_dependencies(jit_memory streamjit_preprocessor)
streamcc_add_test(jit_memory COMMAND jit_memory ENVIRONMENT ${jit_environment})
streamcc_add_test(jit_memory_large LONG COMMAND jit_memory large)

list(JOIN STREAMCC_SANITIZER_FLAGS " " sanitizers)
set(command bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh")
set(environment "STREAMCC=$<TARGET_FILE:streamcc>" "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
                "BUILD_DIR=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}"
                "SANITIZER_FLAGS=${sanitizers}")
streamcc_add_test(jit_command COMMAND ${command} ENVIRONMENT ${environment})
streamcc_add_test(jit_left_out LONG COMMAND ${command} build ENVIRONMENT ${environment})

# The language tests, with their kernels compiled at run time.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(lang "${PROJECT_SOURCE_DIR}/tests/lang")
streamcc_cpu_targets(cpu_targets)
list(GET cpu_targets -1 best)
set(targets scalar ${cpu_targets} opencl cuda)
list(REMOVE_DUPLICATES targets)
list(JOIN targets "," target_list)
set(folders ${lang}/modes ${lang}/pitfalls)
if(NOT STREAMCC_SANITIZE) # under which LLVM is slow
  list(APPEND folders ${lang}/features ${lang}/brook)
endif()
set(run ${Python3_EXECUTABLE} -B ${lang}/run.py ${folders}
        --streamcc $<TARGET_FILE:streamcc> --runtime $<TARGET_FILE:streamrt>
        --jit $<TARGET_FILE:jit_callers> $<TARGET_FILE:streamjit>
        --cc "'${CMAKE_C_COMPILER}' ${sanitizers}" --work ${CMAKE_CURRENT_BINARY_DIR}/work)
streamcc_add_test(jit_lang_build COMMAND ${run} --only build --targets ${target_list})
set_tests_properties(jit_lang_build PROPERTIES FIXTURES_SETUP jit_lang PROCESSORS 2)
foreach(target IN LISTS targets)
  set(length LONG)
  if(target STREQUAL best)
    set(length "")
  endif()
  streamcc_add_test(jit_lang_${target} ${length}
                    COMMAND ${run} --only run --targets ${target} --jobs 1
                    ENVIRONMENT ${jit_environment} ${${target}_environment})
  set_tests_properties(jit_lang_${target} PROPERTIES FIXTURES_REQUIRED jit_lang)
endforeach()
