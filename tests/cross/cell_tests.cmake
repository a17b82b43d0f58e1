# What only the Cell has, and how it runs the shared tests.
list(APPEND language --targets spu --spe-model $<TARGET_FILE:spe_model>)
list(APPEND random -targets=spu -loose)
set(random_compiler "${CMAKE_CURRENT_SOURCE_DIR}/cell/bin/cell-cc")
target_link_libraries(random_serve PRIVATE -Wl,--no-as-needed spe_model)

# The cases are C, which the model's C++ takes only with -fpermissive.
add_custom_command(
  OUTPUT spu_cases.o
  COMMAND "${STREAMCC_SPU_GCC}" -O2 -w -fpermissive "-I${compiler}" "-I${runtime}/include"
          -MD -MF spu_cases.d "${tests}/ops/vector_cases.c"
          -o "${CMAKE_CURRENT_BINARY_DIR}/spu_cases.o"
  DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/spu_cases.d"
  VERBATIM)
target_sources(test_ops PRIVATE spu_cases.o)

function(add_host_program name)
  add_executable(${name} ${name}.c "${tests}/lang/harness/host.c")
  target_include_directories(${name} PRIVATE "${tests}/lang/harness")
  target_link_libraries(${name} PRIVATE Threads::Threads)
  streamcc_add_kernels(${name} SOURCES ${name}.sk ${ARGN} TARGETS spu)
endfunction()

add_host_program(traffic other.sk)
add_dependencies(quick traffic)
foreach(count 1 6 8)
  streamcc_add_test(quick_traffic.${count} COMMAND traffic spu ENVIRONMENT SPE_MODEL_COUNT=${count})
endforeach()
streamcc_add_test(traffic_1024 COMMAND traffic spu ENVIRONMENT SIDE=1024)

set(STREAMCC_SPU_FLAGS -DSPE_MODEL_TRUNCATES)
add_host_program(floats)
streamcc_add_test(floats COMMAND floats spu)
