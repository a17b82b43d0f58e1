# A module for each peer and precision. One whose tools are missing is left out, and the benchmark
# says so.

set(tools "${PROJECT_SOURCE_DIR}/build-tools/bin") # where ./dev puts what Debian lacks
find_program(STREAMCC_GCC gcc)
find_program(STREAMCC_CLANG clang HINTS "${tools}")
find_program(STREAMCC_ISPC ispc HINTS "${tools}")
find_program(STREAMCC_NVCC nvcc HINTS ENV CUDA_HOME PATH_SUFFIXES bin)
find_path(STREAMCC_HALIDE halide/include/HalideBuffer.h HINTS "${tools}/../halide" NO_DEFAULT_PATH)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW IMPORTED_TARGET fftw3 fftw3f)
set(CMAKE_PREFIX_PATH "${tools}/..")
pkg_check_modules(OPENBLAS IMPORTED_TARGET openblas)

add_custom_target(bench_cpu_peers)
add_custom_target(bench_gpu_peers)
list(TRANSFORM bench_includes PREPEND -I OUTPUT_VARIABLE include_flags)
set(headers peers.h ordered.h scatters.h batches.h device.cuh ../problem.h "${samples}/common/plain.h" "${samples}/metropolis/generator.h")

# These functions read `suffix` and `precision` from the code at the end.

# add_foreign_peer(cpu|gpu name SOURCES file... COMMAND compiler flag... [LIBRARIES flag...]
#                  [DEPENDS file...])
function(add_foreign_peer suite name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;COMMAND;LIBRARIES;DEPENDS")
  add_custom_command(
    OUTPUT ${name}${suffix}.so
    COMMAND ${arg_COMMAND} ${precision} ${include_flags} -shared ${arg_SOURCES} ${arg_LIBRARIES}
            -o "${CMAKE_CURRENT_BINARY_DIR}/${name}${suffix}.so"
    DEPENDS ${arg_SOURCES} ${arg_DEPENDS} ${headers}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  add_custom_target(peer_${name}${suffix} DEPENDS ${name}${suffix}.so)
  add_dependencies(bench_${suite}_peers peer_${name}${suffix})
endfunction()

# add_c_peers(gcc|clang variant openmp_flag SOURCES file... [DEPENDS file...])
function(add_c_peers compiler variant openmp_flag)
  string(TOUPPER STREAMCC_${compiler} program)
  if(${program})
    set(command "${${program}}" -O3 -march=native -ffast-math ${openmp_flag} -fPIC -w)
    add_foreign_peer(cpu ${compiler}${variant} ${ARGN} COMMAND ${command} LIBRARIES -lm)
    add_foreign_peer(cpu ${compiler}_simd${variant} ${ARGN} COMMAND ${command} -DWITH_OMP_SIMD
                     LIBRARIES -lm)
  endif()
endfunction()

function(add_module_peer name)
  add_library(peer_${name}${suffix} MODULE EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(peer_${name}${suffix} PROPERTIES OUTPUT_NAME ${name}${suffix})
  target_compile_definitions(peer_${name}${suffix} PRIVATE ${precision})
  add_dependencies(bench_cpu_peers peer_${name}${suffix})
endfunction()

function(add_ispc_peer name isa)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}${suffix}.ispc")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${folder}/natural.o" "${folder}/natural.ispc.h"
    COMMAND "${STREAMCC_ISPC}" -O3 --opt=fast-math --pic --woff --target=${isa} ${precision}
            "${CMAKE_CURRENT_SOURCE_DIR}/natural.ispc" -o "${folder}/natural.o"
            -h "${folder}/natural.ispc.h"
    DEPENDS natural.ispc
    VERBATIM)
  add_module_peer(${name} threads.c "${folder}/natural.o")
  target_include_directories(peer_${name}${suffix} SYSTEM PRIVATE "${folder}")
  target_compile_definitions(peer_${name}${suffix} PRIVATE "ISPC_TARGET=\"${isa}\"")
  target_link_libraries(peer_${name}${suffix} PRIVATE OpenMP::OpenMP_C)
endfunction()

function(add_fftw_peer name with_threads)
  add_module_peer(${name} fftw.c)
  target_compile_definitions(peer_${name}${suffix} PRIVATE WITH_THREADS=${with_threads})
  target_link_libraries(peer_${name}${suffix} PRIVATE PkgConfig::FFTW fftw3_omp fftw3f_omp
                                                      OpenMP::OpenMP_C)
endfunction()

function(add_halide_peer name scheduler)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}${suffix}.halide")
  set(objects "${folder}/convolve.o" "${folder}/mxm.o")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT ${objects}
    COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${STREAMCC_HALIDE}" python3
            "${CMAKE_CURRENT_SOURCE_DIR}/halide_pipelines.py" ${scheduler}
            $<IF:$<BOOL:${precision}>,double,float> "${folder}"
    DEPENDS halide_pipelines.py
    VERBATIM)
  add_foreign_peer(cpu ${name} SOURCES halide.cpp ${objects}
                   COMMAND c++ -std=c++17 -O2 -fopenmp -fPIC "-DSCHEDULER=\"${scheduler}\""
                           "-I${folder}" "-I${STREAMCC_HALIDE}/halide/include")
endfunction()

# Machine code for Hopper, and PTX for every other card.
set(nvcc "${STREAMCC_NVCC}" -O3 -Xcompiler=-fPIC -gencode=arch=compute_90,code=sm_90
         -gencode=arch=compute_75,code=compute_75)

foreach(suffix "" _double)
  string(REPLACE _double -DDOUBLE_PRECISION precision "${suffix}")
  file(GLOB loops "${samples}/*/plain.c")
  if(precision)
    list(FILTER loops INCLUDE REGEX "/mod2[a-z]*/plain.c$")
  endif()
  add_c_peers(gcc "" -fopenmp SOURCES plain.c ordered.c scatters.c ${loops})
  add_c_peers(clang "" -fopenmp SOURCES plain.c ordered.c scatters.c ${loops})
  if(STREAMCC_GCC)
    set(gcc "${STREAMCC_GCC}" -O3 -march=native -ffast-math -fopenmp -fPIC -w)
    add_foreign_peer(cpu gcc_atomics SOURCES scatters.c COMMAND ${gcc} -DWITH_ATOMICS)
    add_foreign_peer(cpu gcc_alone SOURCES ordered.c scatters.c COMMAND ${gcc} -DWITHOUT_THREADS)
  endif()
  if(STREAMCC_ISPC)
    # At each level, one register of lanes, and two.
    add_ispc_peer(ispc_narrow_sse sse2-i32x4)
    add_ispc_peer(ispc_wide_sse sse2-i32x8)
    add_ispc_peer(ispc_narrow_avx2 avx2-i32x8)
    add_ispc_peer(ispc_wide_avx2 avx2-i32x16)
    add_ispc_peer(ispc_narrow_avx512 avx512skx-i32x16)
    add_ispc_peer(ispc_wide_avx512 avx512skx-i16x32)
  endif()
  if(FFTW_FOUND)
    add_fftw_peer(fftw 0)
    add_fftw_peer(fftw_threads 1)
  endif()
  if(STREAMCC_HALIDE)
    add_halide_peer(halide_adams Adams2019)
    add_halide_peer(halide_mullapudi Mullapudi2016)
  endif()
  if(OPENBLAS_FOUND)
    add_module_peer(openblas openblas.c)
    target_link_libraries(peer_openblas${suffix} PRIVATE PkgConfig::OPENBLAS)
    # By flag, since OpenBLAS's folder may have a libgomp too, which CMake would warn of.
    target_compile_options(peer_openblas${suffix} PRIVATE -fopenmp)
    target_link_options(peer_openblas${suffix} PRIVATE -fopenmp)
  endif()
  if(STREAMCC_NVCC)
    add_foreign_peer(gpu natural SOURCES natural.cu scatters.cu COMMAND ${nvcc} --extended-lambda)
    add_foreign_peer(gpu libraries SOURCES libraries.cu solver.cu histograms.cu ordered.cu COMMAND ${nvcc}
                     LIBRARIES -lcublas -lcufft -lcusparse)
  endif()
endforeach()

# The kernels of ../wide. Their small rows also meet the loop without threads.
set(suffix _wide)
set(precision "")
list(APPEND include_flags "-I${CMAKE_CURRENT_SOURCE_DIR}/../wide")
foreach(compiler gcc clang)
  add_c_peers(${compiler} "" -fopenmp SOURCES "${wide_source}.c" DEPENDS ${wide_parts})
  add_c_peers(${compiler} _serial -fopenmp-simd SOURCES "${wide_source}.c" DEPENDS ${wide_parts})
endforeach()
if(STREAMCC_NVCC)
  add_foreign_peer(gpu natural SOURCES "${wide_source}.cu" DEPENDS ${wide_parts}
                   COMMAND ${nvcc} --extended-lambda)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(suffix "")
  add_module_peer(ceilings ceilings.c)
  target_compile_options(peer_ceilings PRIVATE -O2 -march=native -ffp-contract=fast)
  target_link_libraries(peer_ceilings PRIVATE OpenMP::OpenMP_C)
endif()

# Never built: it tells the linter how plain.c is compiled.
add_library(peer_plain OBJECT EXCLUDE_FROM_ALL plain.c ordered.c scatters.c)
target_link_libraries(peer_plain PRIVATE OpenMP::OpenMP_C)
