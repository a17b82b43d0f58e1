# Random kernels on every target, against the interpreter. See README.md.
add_library(random_source STATIC
  expressions.c generate.c operands.c patterns.c scatters.c scope.c shrink.c statements.c
  surround.c)
target_link_libraries(random_source PUBLIC streamcc_base)
target_compile_options(random_source PRIVATE -UNDEBUG)

streamcc_add_check_test(test_interpret SOURCES test_interpret.c LIBRARIES streamcc_lower)
streamcc_add_check_test(test_generate SOURCES test_generate.c LIBRARIES random_source streamcc_lower)

add_executable(random_compare client.c compare.c disguise.c launch.c ../../commands/trial/compare.c)
target_include_directories(random_compare PRIVATE ../../commands)
target_link_libraries(random_compare PRIVATE streamcc_jit streamcc_settings)

add_executable(random_kernels main.c trial.c)
target_link_libraries(random_kernels PRIVATE random_source streamcc_jit streamcc_lower)
add_dependencies(random_kernels random_compare streamcc)
file(RELATIVE_PATH streamcc_path "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/bin/streamcc")
file(RELATIVE_PATH include_path "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/runtime/include")
target_compile_definitions(random_kernels PRIVATE
  STREAMCC_PATH="${streamcc_path}" INCLUDE_PATH="${include_path}")

# Each target gets kernels of its own, in four files, which go through every mode. Most of the time
# is the C compiler's, so only AVX-512, which has the most paths, is fully optimised.
set(first 0)
streamcc_cpu_targets(cpu_targets)
foreach(target scalar ${cpu_targets} opencl cuda)
  set(level -O0)
  set(length "")
  set(amount -count=40 -per-file=10)
  set(environment ${${target}_environment})
  if(target STREQUAL avx512)
    set(level -O2)
    set(amount -count=8 -per-file=2)
  elseif(target STREQUAL opencl)
    set(amount -count=8 -per-file=2) # PoCL takes a second for each kernel
    set(length LONG)
  endif()
  set(command random_kernels -targets=${target} "-cc=${CMAKE_C_COMPILER} ${level}" -no-shrink)
  streamcc_add_test(random_${target} COMMAND ${command} -first=${first} ${amount}
    ENVIRONMENT ${environment})
  streamcc_add_test(random_found_${target}
    COMMAND ${command} "-file=${CMAKE_CURRENT_SOURCE_DIR}/found.sk" ENVIRONMENT ${environment})
  streamcc_add_test(random_schedules_${target} ${length}
    COMMAND ${command} "-file=${CMAKE_CURRENT_SOURCE_DIR}/schedules.sk" ENVIRONMENT ${environment})
  if(NOT target STREQUAL opencl) # which takes tiles.sk under Oclgrind instead
    streamcc_add_test(random_ordered_${target}
      COMMAND ${command} "-cc=${CMAKE_C_COMPILER} -O0" "-file=${CMAKE_CURRENT_SOURCE_DIR}/ordered.sk"
              -schedule=7 ENVIRONMENT ${environment})
  endif()
  math(EXPR first "${first} + 60")
endforeach()

# The JIT optimises on every target, in a fraction of the C compiler's time.
list(JOIN cpu_targets "," levels)
set(command random_kernels -jit -no-shrink)
foreach(target IN LISTS cpu_targets)
  streamcc_add_test(random_jit_${target} ENVIRONMENT ${jit_environment}
    COMMAND ${command} -targets=${target} -first=${first} -count=12 -per-file=3)
  math(EXPR first "${first} + 12")
endforeach()
streamcc_add_test(random_jit_many LONG COMMAND ${command} -spread=1 -first=1000 -count=1000
                                               -targets=scalar,${levels})
foreach(file found schedules ordered)
  streamcc_add_test(random_jit_${file} LONG
    COMMAND ${command} -targets=scalar,${levels} "-file=${CMAKE_CURRENT_SOURCE_DIR}/${file}.sk")
endforeach()

# A device's entries suit only large launches, unless their schedules are drawn at random.
set(device_file "-file=${CMAKE_CURRENT_SOURCE_DIR}/device.sk" "-cc=${CMAKE_C_COMPILER} -O0" -no-shrink)
foreach(target opencl cuda)
  streamcc_add_test(random_entries_${target} LONG ENVIRONMENT ${${target}_environment}
    COMMAND random_kernels -targets=${target} ${device_file} -schedule=3)
endforeach()
streamcc_add_test(random_oclgrind LONG ENVIRONMENT ${opencl_environment}
  COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" $<TARGET_FILE:random_kernels> -targets=opencl
          ${device_file} -loose -schedule=2)
streamcc_add_test(random_oclgrind_tiles ENVIRONMENT ${opencl_environment}
  COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" $<TARGET_FILE:random_kernels> -targets=opencl
          "-file=${CMAKE_CURRENT_SOURCE_DIR}/tiles.sk" "-cc=${CMAKE_C_COMPILER} -O0" -no-shrink -loose
          -schedule=3)
# Only a GPU's entries are built for the facts of a launch, such as that it has one row.
if(TARGET runtime_lesser_device)
  streamcc_add_test(random_one_row
    ENVIRONMENT LESSER_GPU=yes OPENCL_LAYERS=$<TARGET_FILE:runtime_lesser_device> ${opencl_environment}
    COMMAND random_kernels -targets=opencl "-file=${CMAKE_CURRENT_SOURCE_DIR}/one_row.sk"
            "-cc=${CMAKE_C_COMPILER} -O0" -no-shrink -schedule=701121)
endif()
