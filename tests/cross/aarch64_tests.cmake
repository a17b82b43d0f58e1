# What only AArch64 has, and how it runs the shared tests.
list(APPEND language --targets scalar,neon)
list(APPEND random -targets=neon)
set(random_compiler "${CMAKE_C_COMPILER}")
target_sources(test_ops PRIVATE "${tests}/ops/scalar_cases.c" "${tests}/ops/vector_cases.c")

# clang rewrites some of the operations, so it gets the same cases.
find_program(CROSS_CLANG clang)
if(CROSS_CLANG)
  get_target_property(sources test_ops SOURCES)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/test_ops_clang")
  add_custom_target(test_ops_with_clang ALL
    COMMAND "${CROSS_CLANG}" --target=aarch64-linux-gnu -O2 "-I${compiler}" "-I${runtime}/include"
            ${sources} -lm -o "${program}"
    VERBATIM)
  streamcc_add_test(ops_clang COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${program}")
  streamcc_add_test(quick_clang_unsafe_math
    COMMAND "${CROSS_CLANG}" --target=aarch64-linux-gnu -O2 -funsafe-math-optimizations
            "-I${runtime}/include" -c "${tests}/ops/all_headers.c")
  set_tests_properties(quick_clang_unsafe_math PROPERTIES PASS_REGULAR_EXPRESSION "without -ffast-math")
else()
  streamcc_add_test(ops_clang COMMAND sh -c "echo 'skipped: no clang' && exit 77")
endif()

set(kernels "")
foreach(sample saxpy potential black_scholes metropolis mandelbrot convolution nbody mod2am mod2as
               tensor)
  list(APPEND kernels "${PROJECT_SOURCE_DIR}/samples/${sample}/${sample}.sk")
endforeach()
streamcc_add_test(quick_inner_loops
  COMMAND ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/inner_loops.py"
          "${STREAMCC_COMPILER}" "${CMAKE_C_COMPILER}" ${kernels})
