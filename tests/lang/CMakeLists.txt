# Python builds and runs these tests, so that they need no CMake on another machine. See README.md.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

streamcc_cpu_targets(cpu_targets)
set(STREAMCC_LANG_TARGETS "scalar;${cpu_targets};opencl;cuda" CACHE STRING
    "The targets of the language tests, scalar among them")
list(JOIN STREAMCC_LANG_TARGETS "," targets)

set(python ${Python3_EXECUTABLE} -B)
set(tools --streamcc $<TARGET_FILE:streamcc> --runtime $<TARGET_FILE:streamrt>)
list(JOIN STREAMCC_SANITIZER_FLAGS " " sanitizers)

# One test builds the programs of some folders, and one for each target runs them.
function(add_language_tests name optimisation)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE folders)
  set(run ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${folders} ${tools}
          --cc "'${CMAKE_C_COMPILER}' ${optimisation} -Wall -Wextra -Werror ${sanitizers}"
          --work ${CMAKE_CURRENT_BINARY_DIR}/work)
  if(STREAMCC_SANITIZE AND name STREQUAL lang_features)
    string(REPLACE ",sse" "" targets "${targets}")
  endif()
  streamcc_add_test(${name}_build COMMAND ${run} --only build --targets ${targets})
  set_tests_properties(${name}_build PROPERTIES FIXTURES_SETUP ${name} PROCESSORS 2)
  foreach(target IN LISTS STREAMCC_LANG_TARGETS)
    set(length "")
    if((name STREQUAL lang_large AND target MATCHES "scalar|sse|opencl")
       OR (name STREQUAL lang_features AND target MATCHES "sse|opencl"))
      set(length LONG)
    endif()
    streamcc_add_test(${name}_${target} ${length}
                      COMMAND ${run} --only run --targets ${target} --jobs 1
                      ENVIRONMENT ${${target}_environment})
    set_tests_properties(${name}_${target} PROPERTIES FIXTURES_REQUIRED ${name})
  endforeach()
endfunction()

# Optimising sanitized code takes four times as long, and pays only for the large streams.
set(level -O2)
if(STREAMCC_SANITIZE)
  set(level -O0)
endif()
add_language_tests(lang ${level} modes pitfalls)
add_language_tests(lang_features ${level} features brook)
add_language_tests(lang_large -O2 large)

# These have many builds, so the sanitizers get only the lowest SIMD level.
function(add_combined_tests)
  if(STREAMCC_SANITIZE)
    list(GET cpu_targets 0 targets)
    set(STREAMCC_LANG_TARGETS ${targets})
  endif()
  add_language_tests(lang_combined -O0 combined)
endfunction()
add_combined_tests()

streamcc_add_test(lang_spec COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/spec_examples.py ${tools}
                                    --cc "'${CMAKE_C_COMPILER}' ${sanitizers}")

# Never built: it tells the linter how run.py compiles the host programs.
file(GLOB hosts CONFIGURE_DEPENDS */*.c)
list(TRANSFORM hosts REPLACE "[.]c$" ".sk" OUTPUT_VARIABLE kernels)
list(FILTER kernels EXCLUDE REGEX "/harness/[a-z]+[.]sk$")
add_library(lang_hosts OBJECT EXCLUDE_FROM_ALL ${hosts})
target_include_directories(lang_hosts PRIVATE harness)
target_compile_options(lang_hosts PRIVATE -fopenmp)
streamcc_add_kernels(lang_hosts SOURCES ${kernels} TARGETS scalar PREFIX k_)
