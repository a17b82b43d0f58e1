# Pipelines: random ones beside the same steps taken from C, and then their faults and memory.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(STREAMCC_PIPELINE_SEED 0 CACHE STRING "The first seed of the random pipelines")
set(STREAMCC_PIPELINE_COUNT 6 CACHE STRING "How many random pipelines each program has")

# add_random_pipelines(name type seed TARGETS target... OPTIONS option...)
function(add_random_pipelines name type seed)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "TARGETS;OPTIONS")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(
    OUTPUT "${stem}.sk" "${stem}_references.c"
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${seed}
            ${STREAMCC_PIPELINE_COUNT} "${stem}.sk" "${stem}_references.c"
    DEPENDS generate.py
    VERBATIM)
  add_executable(pipeline_${name} compare.c "${stem}_references.c")
  streamcc_add_kernels(pipeline_${name} SOURCES "${stem}.sk" TARGETS ${arg_TARGETS}
                       OPTIONS "-I${CMAKE_CURRENT_SOURCE_DIR}" -DT=${type} ${arg_OPTIONS})
  target_include_directories(pipeline_${name} PRIVATE .)
  target_compile_definitions(pipeline_${name} PRIVATE T=${type})
  foreach(target IN LISTS arg_TARGETS)
    set(sizes large)
    if(target STREQUAL opencl)
      set(sizes "")
    endif()
    streamcc_add_test(pipeline_${name}_${target} COMMAND pipeline_${name} ${target} ${sizes}
                      ENVIRONMENT ${${target}_environment})
  endforeach()
endfunction()

# Vector code reads more of an array than it uses, which tiles must allow for.
set(vectors avx2)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(vectors cpu)
endif()
math(EXPR later_seed "${STREAMCC_PIPELINE_SEED} + ${STREAMCC_PIPELINE_COUNT}")
add_random_pipelines(integers int ${STREAMCC_PIPELINE_SEED} TARGETS scalar opencl
                     OPTIONS -DEXACT)
add_random_pipelines(strict float ${later_seed} TARGETS ${vectors} OPTIONS -strict)
