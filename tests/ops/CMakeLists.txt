# The headers of operations, under each compiler and the flags that users are likely to give.
streamcc_cpu_targets(levels)
if(levels STREQUAL scalar)
  return()
endif()

set(include_folder "${PROJECT_SOURCE_DIR}/runtime/include")
add_library(ops_harness STATIC test_ops.c)
target_link_libraries(ops_harness PUBLIC streamcc_ir)

# With the build's own flags, and so with its sanitizers.
add_executable(test_ops all_headers.c scalar_cases.c vector_cases.c)
target_include_directories(test_ops PRIVATE "${include_folder}")
target_link_libraries(test_ops PRIVATE ops_harness)
foreach(level scalar ${levels})
  streamcc_add_test(ops_${level} COMMAND test_ops ${level})
endforeach()
if(STREAMCC_SANITIZE)
  return()
endif()

function(ops_test_flags compiler label)
  set(name ops_${compiler}_${label})
  add_executable(${name})
  foreach(source scalar_cases.c vector_cases.c)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}_${source}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${OPS_${compiler}}" ${ARGN} -Wall -Wextra -Wconversion -Werror -fPIE
              "-I${include_folder}" "-I${PROJECT_SOURCE_DIR}/compiler" -MD -MF "${object}.d"
              -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
      DEPENDS ${source}
      DEPFILE "${object}.d"
      VERBATIM)
    target_sources(${name} PRIVATE "${object}")
  endforeach()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${name} PRIVATE ops_harness)
  streamcc_add_test(${name} COMMAND ${name})
endfunction()

# The compiler reads the headers and prints something that `expected` matches.
function(ops_test_reading compiler label expected)
  set(name ops_${compiler}_${label})
  streamcc_add_test(${name} COMMAND "${OPS_${compiler}}" ${ARGN} "-I${include_folder}" -c -o ${name}.o
                                    "${CMAKE_CURRENT_SOURCE_DIR}/all_headers.c")
  if(expected)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endif()
endfunction()

foreach(compiler gcc clang)
  find_program(OPS_${compiler} ${compiler})
  if(NOT OPS_${compiler})
    streamcc_add_test(ops_${compiler} COMMAND sh -c "echo 'skipped: no ${compiler}' && exit 77")
    continue()
  endif()
  ops_test_flags(${compiler} unoptimised -O0)
  ops_test_flags(${compiler} native -O3 -march=native -ffp-contract=fast)
  ops_test_reading(${compiler} pedantic "" -O2 -std=c99 -pedantic -Wall -Wextra -Werror)
  ops_test_reading(${compiler} fast_math "without -ffast-math" -ffast-math)
  ops_test_reading(${compiler} finite_math "without -ffast-math" -ffinite-math-only)
  ops_test_reading(${compiler} unsafe_math "without -ffast-math" -O2 -funsafe-math-optimizations)
endforeach()
