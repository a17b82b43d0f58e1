add_executable(bench_mpi main.c direct.c)
foreach(name heat conjugate_gradient metropolis)
  streamcc_add_kernels(bench_mpi SOURCES "${samples}/mpi/${name}/${name}.sk"
                       TARGETS ${STREAMCC_BENCH_TARGETS})
endforeach()
target_compile_definitions(bench_mpi PRIVATE _GNU_SOURCE)
target_compile_options(bench_mpi PRIVATE -O2)
set_source_files_properties(direct.c PROPERTIES
  COMPILE_OPTIONS "-O3;-ffast-math;-march=native")
target_link_libraries(bench_mpi PRIVATE streammpi OpenMP::OpenMP_C m)

add_executable(bench_rows rows.c ../harness/module.c)
target_link_libraries(bench_rows PRIVATE streammpi bench_data ${CMAKE_DL_LIBS})
