if(NOT TARGET streammpi)
  streamcc_add_test(mpi COMMAND sh -c "echo 'skipped: needs MPI' && exit 77")
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
set(mpirun "${CMAKE_CURRENT_SOURCE_DIR}/mpirun.sh")
# Open MPI never frees what it sets up.
set(mpi_environment ASAN_OPTIONS=detect_leaks=0)

# The sanitizers are slow to compile vector code, and the runtime's own tests have run it.
set(targets cpu opencl cuda)
if(STREAMCC_SANITIZE)
  set(targets scalar)
endif()

add_library(mpi_harness STATIC harness.c)
target_link_libraries(mpi_harness PUBLIC streammpi OpenMP::OpenMP_C)

foreach(mode default strict)
  string(COMPARE EQUAL ${mode} strict is_strict)
  add_library(mpi_${mode}_kernels STATIC)
  if(is_strict)
    set(options -strict)
  endif()
  streamcc_add_kernels(mpi_${mode}_kernels SOURCES kernels.sk TARGETS ${targets} OPTIONS ${options})
  target_compile_options(mpi_${mode}_kernels PRIVATE $<$<BOOL:${STREAMCC_SANITIZE}>:-O0>)
  add_executable(mpi_same_${mode} same.c)
  target_compile_definitions(mpi_same_${mode} PRIVATE IS_STRICT=${is_strict})
  target_link_libraries(mpi_same_${mode} PRIVATE mpi_harness mpi_${mode}_kernels)
  foreach(device opencl cuda)
    streamcc_add_test(mpi_same_${mode}_${device} LONG COMMAND "${mpirun}" 3 $<TARGET_FILE:mpi_same_${mode}>
                      ENVIRONMENT SK_TARGET=${device} ${${device}_environment})
  endforeach()
endforeach()

foreach(program failures costs)
  add_executable(mpi_${program} ${program}.c)
  target_link_libraries(mpi_${program} PRIVATE mpi_harness mpi_default_kernels)
endforeach()

# add_mpi_tests(program ranks...): the other counts of ranks among 1, 2, 3 and 7 are long tests.
function(add_mpi_tests program)
  foreach(ranks 1 2 3 7)
    set(length LONG)
    if(ranks IN_LIST ARGN)
      set(length "")
    endif()
    streamcc_add_test(${program}_${ranks} ${length}
                      COMMAND "${mpirun}" ${ranks} $<TARGET_FILE:${program}>
                      ENVIRONMENT SK_TARGET=cpu ${mpi_environment})
  endforeach()
endfunction()

add_mpi_tests(mpi_same_strict 2)
add_mpi_tests(mpi_same_default 3)
add_mpi_tests(mpi_failures 3)
add_mpi_tests(mpi_costs 3)
if(STREAMCC_SAMPLES)
  foreach(sample heat conjugate_gradient metropolis)
    add_mpi_tests(mpi_${sample} 2)
  endforeach()
endif()

streamcc_add_test(mpi_same_chained COMMAND "${mpirun}" 2 $<TARGET_FILE:mpi_same_default> pipelines
  ENVIRONMENT SK_TARGET=cpu LD_LIBRARY_PATH=$<TARGET_FILE_DIR:random_chains> ${mpi_environment})
streamcc_add_test(mpi_huge_message LONG COMMAND "${mpirun}" 2 $<TARGET_FILE:mpi_costs> huge)

# One rank on a device and two on the CPU.
set(same $<TARGET_FILE:mpi_same_strict>)
streamcc_add_test(mpi_same_mixed LONG
  COMMAND "${mpirun}" 1 env SK_TARGET=opencl ${same} : -n 2 env SK_TARGET=cpu ${same}
  ENVIRONMENT ${opencl_environment})
