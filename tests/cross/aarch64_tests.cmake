# What only AArch64 has, and how it runs the shared tests.
list(APPEND language --targets scalar,neon)
list(APPEND random -targets=neon)
set(random_compiler "${CMAKE_C_COMPILER}")
target_sources(test_ops PRIVATE "${tests}/ops/scalar_cases.c" "${tests}/ops/vector_cases.c")

set(kernels "")
foreach(sample saxpy potential black_scholes metropolis mandelbrot convolution nbody mod2am mod2as
               tensor)
  list(APPEND kernels "${PROJECT_SOURCE_DIR}/samples/${sample}/${sample}.sk")
endforeach()
streamcc_add_test(quick_inner_loops
  COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/inner_loops.py"
          "${STREAMCC_COMPILER}" "${CMAKE_C_COMPILER}" ${kernels})
