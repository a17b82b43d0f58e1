# Pipelines: random ones beside the same steps taken from C, and then their faults and memory.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(OpenMP REQUIRED COMPONENTS C)
set(STREAMCC_PIPELINE_SEED 0 CACHE STRING "The first seed of the random pipelines")
set(STREAMCC_PIPELINE_COUNT 6 CACHE STRING "How many random pipelines each program has")

# A runtime that chains calls of any size at random, for tests to load instead of the real one.
add_library(random_chains SHARED random_chains.c $<TARGET_OBJECTS:streamrt_objects>)
set_target_properties(random_chains PROPERTIES OUTPUT_NAME streamrt SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY random_chains)
target_include_directories(random_chains PRIVATE ../random "${PROJECT_SOURCE_DIR}/compiler"
                           "${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/runtime/include")
target_link_libraries(random_chains PRIVATE m ${CMAKE_DL_LIBS} OpenMP::OpenMP_C)
target_link_options(random_chains PRIVATE LINKER:-z,nodelete
  LINKER:--wrap=chain_may_pay,--wrap=chain_choose_length,--wrap=chain_choose_tiles)

# add_random_pipelines(name type seed TARGETS target... OPTIONS option...)
function(add_random_pipelines name type seed)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "TARGETS;OPTIONS")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(
    OUTPUT "${stem}.sk" "${stem}_references.c"
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${seed}
            ${STREAMCC_PIPELINE_COUNT} "${stem}.sk" "${stem}_references.c"
    DEPENDS generate.py stages.skh
    VERBATIM)
  add_executable(pipeline_${name} compare.c "${stem}_references.c")
  streamcc_add_kernels(pipeline_${name} SOURCES "${stem}.sk" TARGETS ${arg_TARGETS}
                       OPTIONS -DT=${type} ${arg_OPTIONS})
  target_include_directories(pipeline_${name} PRIVATE .)
  target_compile_definitions(pipeline_${name} PRIVATE T=${type})
  foreach(target IN LISTS arg_TARGETS)
    set(sizes large)
    set(length "")
    if(target STREQUAL opencl)
      set(sizes "")
      set(length LONG)
    else()
      streamcc_add_test(pipeline_${name}_${target}_chained COMMAND pipeline_${name} ${target} again
                        ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:random_chains>)
    endif()
    streamcc_add_test(pipeline_${name}_${target} ${length}
                      COMMAND pipeline_${name} ${target} ${sizes}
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

streamcc_add_test(pipeline_interpreted
  COMMAND random_kernels -targets=scalar "-cc=${CMAKE_C_COMPILER} -O0" -no-shrink
          "-file=${CMAKE_CURRENT_BINARY_DIR}/integers.sk")

add_library(pipeline_kernels STATIC)
streamcc_add_kernels(pipeline_kernels SOURCES cases.sk TARGETS scalar opencl cuda)
add_executable(pipeline_cases cases.c)
target_include_directories(pipeline_cases PRIVATE ../runtime)
target_link_libraries(pipeline_cases PRIVATE runtime_support pipeline_kernels)
foreach(target scalar opencl cuda)
  streamcc_add_test(pipeline_cases_${target} COMMAND pipeline_cases ${target}
                    ENVIRONMENT ${${target}_environment})
endforeach()

streamcc_add_check_test(pipeline_memory SOURCES memory.c LIBRARIES runtime_allocations streamrt_static)
streamcc_add_kernels(pipeline_memory SOURCES memory.sk TARGETS scalar)
target_include_directories(pipeline_memory PRIVATE ../runtime)
