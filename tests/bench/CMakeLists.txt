# The benchmark is one program, which loads a module for each kernel and for each peer. It finds
# them beside itself, so this folder still works after a copy to another machine.

find_package(OpenMP REQUIRED COMPONENTS C)
set(samples "${PROJECT_SOURCE_DIR}/samples")
set(bench_includes "${CMAKE_CURRENT_SOURCE_DIR}" "${samples}/common" "${samples}/metropolis"
                   "${PROJECT_SOURCE_DIR}/runtime/include")
include_directories(${bench_includes})
set(problem_folder "${CMAKE_CURRENT_BINARY_DIR}/problems")
set(CMAKE_SHARED_MODULE_PREFIX "")
set(STREAMCC_BENCH_TARGETS "cpu;cuda;opencl" CACHE STRING "The targets of the benchmark's kernels")

add_library(bench_data STATIC "${samples}/common/data.c")
set_target_properties(bench_data PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(bench_data PUBLIC streamrt OpenMP::OpenMP_C m)

add_custom_target(bench_problems)

# add_module(name source [definition...])
function(add_module name source)
  add_library(bench_${name} MODULE "${source}")
  target_compile_definitions(bench_${name} PRIVATE ${ARGN})
  # The level at which users are told to compile generated code.
  target_compile_options(bench_${name} PRIVATE -O2)
  target_link_libraries(bench_${name} PRIVATE bench_data)
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name}
                                                 LIBRARY_OUTPUT_DIRECTORY "${problem_folder}")
endfunction()

# add_problem_module(name source kernel_file [definition...])
#
# With the JIT, there is a second module, NAME_jit, which compiles the kernel file as it runs. Sets
# `modules` to the targets. A name that ends in _strict is compiled so.
function(add_problem_module name source kernel_file)
  set(options "-I${samples}/metropolis" ${ARGN})
  if(name MATCHES "_strict$")
    list(APPEND options -strict)
  endif()
  add_module(${name} "${source}" ${ARGN})
  streamcc_add_kernels(bench_${name} SOURCES "${kernel_file}" TARGETS ${STREAMCC_BENCH_TARGETS}
                       OPTIONS ${options})
  set(modules bench_${name} PARENT_SCOPE)
  if(NOT TARGET jit_callers)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH kernel_file)
  cmake_path(GET kernel_file FILENAME file)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/bench_${name}_jit.kernels")
  list(JOIN STREAMCC_BENCH_TARGETS "," targets)
  add_custom_command(
    OUTPUT "${folder}/${file}.c" "${folder}/${file}.h"
    COMMAND jit_callers "${kernel_file}" -target=${targets} ${options} -o "${folder}"
    DEPENDS "${kernel_file}" jit_callers
    VERBATIM)
  add_module(${name}_jit "${source}" ${ARGN})
  target_sources(bench_${name}_jit PRIVATE "${folder}/${file}.c")
  target_include_directories(bench_${name}_jit PRIVATE "${folder}")
  target_link_libraries(bench_${name}_jit PRIVATE streamjit)
  add_dependencies(bench_${name} bench_${name}_jit)
  set(modules bench_${name} bench_${name}_jit PARENT_SCOPE)
endfunction()

# add_problem(name kernel_file)
#
# A name that ends in _double is the same problem with DOUBLE_PRECISION defined.
function(add_problem name kernel_file)
  string(REGEX REPLACE "_double$" "" stem ${name})
  if(NOT stem STREQUAL name)
    set(precision -DDOUBLE_PRECISION)
  endif()
  add_problem_module(${name} problems/${stem}.c "${kernel_file}" ${precision})
  add_dependencies(bench_problems bench_${name})
  set(kernel_names "${kernel_names}\"${name}\"," PARENT_SCOPE)
endfunction()

add_problem(axpy problems/axpy.sk)
add_problem(saxpy "${samples}/saxpy/saxpy.sk")
add_problem(sum problems/sum.sk)
add_problem(row_sums problems/box_sums.sk)
add_problem(column_sums problems/box_sums.sk)
add_problem(box_sums problems/box_sums.sk)
add_problem(row_statistics problems/row_statistics.sk)
add_problem(argmin problems/argmin.sk)
add_problem(position_of_least problems/position_of_least.sk)
add_problem(prefix_sums problems/prefix_sums.sk)
add_problem(offsets problems/offsets.sk)
add_problem(recurrence problems/recurrence.sk)
add_problem(compact problems/compact.sk)
add_problem(histogram problems/histogram.sk)
add_problem(byte_histogram problems/byte_histogram.sk)
add_problem(weighted_histogram problems/weighted_histogram.sk)
add_problem(interleave problems/interleave.sk)
add_problem(scatter_transpose problems/scatter_transpose.sk)
add_problem(permute problems/permute.sk)
add_problem(potential "${samples}/potential/potential.sk")
add_problem(black_scholes "${samples}/black_scholes/black_scholes.sk")
add_problem(walk problems/walk.sk)
add_problem(metropolis "${samples}/metropolis/metropolis.sk")
add_problem(mandelbrot "${samples}/mandelbrot/mandelbrot.sk")
add_problem(mxm "${samples}/mod2am/mod2am.sk")
add_problem(mxm_double "${samples}/mod2am/mod2am.sk")
add_problem(atb_double problems/atb.sk)
add_problem(batched_atb_double problems/batched_atb.sk)
add_problem(mixed_atb_double problems/mixed_atb.sk)
add_problem(spmv "${samples}/mod2as/mod2as.sk")
add_problem(spmv_double "${samples}/mod2as/mod2as.sk")
add_problem(convolution "${samples}/convolution/convolution.sk")
add_problem(nbody "${samples}/nbody/nbody.sk")
add_problem(fft "${samples}/mod2f/mod2f.sk")
add_problem(fft_double "${samples}/mod2f/mod2f.sk")
add_problem(heat_steps "${samples}/heat/heat.sk")
add_problem(unsharp "${samples}/unsharp/unsharp.sk")
add_problem(conjugate_gradient "${samples}/conjugate_gradient/conjugate_gradient.sk")
add_problem(call problems/call.sk)

add_subdirectory(overheads)
add_subdirectory(wide)
if(TARGET streammpi)
  add_subdirectory(mpi)
endif()

add_executable(bench harness/contender.c harness/cores.c harness/entrants.c harness/main.c
                     harness/measure.c harness/module.c harness/report.c)
list(JOIN STREAMCC_BENCH_TARGETS "," target_list)
target_compile_definitions(bench PRIVATE "BENCH_TARGETS=\"${target_list}\""
                                         "BENCH_KERNELS=${kernel_names}"
                                         "WIDE_KERNELS=${wide_kernels}")
target_link_libraries(bench PRIVATE bench_data ${CMAKE_DL_LIBS})

if(TARGET streamjit)
  add_executable(bench_jit_compile jit_compile.c)
  target_link_libraries(bench_jit_compile PRIVATE bench_data streamjit)
endif()

add_subdirectory(peers)
