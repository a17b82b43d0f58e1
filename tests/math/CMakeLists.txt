# The math library, through the compiler and the runtime. docs/math.md describes the programs.
find_package(OpenMP REQUIRED COMPONENTS C)
set(all_targets scalar cpu opencl cuda)

# MPFR is linked statically, so that the programs also run on machines that lack it.
add_library(math_reference STATIC functions.c reference.c)
target_link_libraries(math_reference PUBLIC :libmpfr.a :libgmp.a m OpenMP::OpenMP_C)

add_executable(math_accuracy accuracy.c arguments.c survey.c variants.c)
target_link_libraries(math_accuracy PRIVATE math_reference)
foreach(mode default strict fast)
  string(REPLACE "-default" "" option "-${mode}")
  add_library(math_${mode} STATIC)
  streamcc_add_kernels(math_${mode} SOURCES evaluate.sk TARGETS ${all_targets} OPTIONS ${option}
                       PREFIX ${mode}_)
  target_link_libraries(math_accuracy PRIVATE math_${mode})
endforeach()

# Each target runs beside scalar code, whose bits it must have under -strict.
streamcc_cpu_targets(cpu_targets)
foreach(target ${cpu_targets} opencl cuda)
  set(length "")
  if(target STREQUAL opencl)
    set(length LONG)
  endif()
  streamcc_add_test(math_${target} ${length} COMMAND math_accuracy -target=scalar -target=${target}
                    ENVIRONMENT OMP_NUM_THREADS=1 ${${target}_environment})
endforeach()

streamcc_add_check_test(math_random SOURCES random.c LIBRARIES m
                        ENVIRONMENT ${opencl_environment}:protect_shadow_gap=0)
streamcc_add_kernels(math_random SOURCES random.sk TARGETS ${all_targets})

# Its peers are x86's vector libraries.
if(sse IN_LIST cpu_targets)
  add_executable(math_speed EXCLUDE_FROM_ALL speed.c peers.c)
  target_link_libraries(math_speed PRIVATE math_reference ${CMAKE_DL_LIBS})
  streamcc_add_kernels(math_speed SOURCES speed.sk PREFIX timed_)
endif()
