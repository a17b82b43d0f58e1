# They need mpirun, so they stay out of bin/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(mpi_samples)

# The sanitizers are slow to compile vector code.
if(STREAMCC_SANITIZE)
  set(sample_targets scalar)
endif()

foreach(name heat conjugate_gradient metropolis)
  add_executable(mpi_${name} ${name}/main.c)
  streamcc_add_kernels(mpi_${name} SOURCES ${name}/${name}.sk TARGETS ${sample_targets})
  target_link_libraries(mpi_${name} PRIVATE streammpi)
  add_dependencies(mpi_samples mpi_${name})
endforeach()
