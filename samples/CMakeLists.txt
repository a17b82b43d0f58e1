find_package(OpenMP REQUIRED COMPONENTS C)

add_library(sample_common STATIC common/data.c common/sample.c)
target_include_directories(sample_common PUBLIC common)
target_link_libraries(sample_common PUBLIC streamrt OpenMP::OpenMP_C m)

set(sample_targets scalar sse avx2 avx512 opencl cuda)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
add_custom_target(samples)

# add_sample(name folder [-DMACRO...])
function(add_sample name folder)
  add_executable(${name} ${folder}/main.c ${folder}/plain.c)
  streamcc_add_kernels(${name} SOURCES ${folder}/${folder}.sk
                       TARGETS ${sample_targets} OPTIONS ${ARGN})
  target_compile_definitions(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE sample_common)
  add_dependencies(samples ${name})
  if(STREAMCC_TESTS)
    foreach(target IN LISTS sample_targets)
      streamcc_add_test(sample.${name}.${target} COMMAND ${name}
                        ENVIRONMENT SK_TARGET=${target} ${${target}_environment})
    endforeach()
  endif()
endfunction()

foreach(folder saxpy potential black_scholes metropolis mandelbrot convolution nbody)
  add_sample(${folder} ${folder})
endforeach()
foreach(folder mod2am mod2as mod2f)
  add_sample(${folder} ${folder})
  add_sample(${folder}_double ${folder} -DDOUBLE_PRECISION)
endforeach()

# It runs on CUDA alone, so it stays out of bin/, whose programs run on every target.
find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cufft)
  add_executable(spectrum spectrum/main.c)
  streamcc_add_kernels(spectrum SOURCES spectrum/spectrum.sk TARGETS cuda)
  target_link_libraries(spectrum PRIVATE sample_common CUDA::cudart CUDA::cublas CUDA::cufft)
  set_target_properties(spectrum PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(samples spectrum)
  if(STREAMCC_TESTS)
    streamcc_add_test(sample.spectrum.cuda COMMAND spectrum ENVIRONMENT ${cuda_environment})
  endif()
elseif(STREAMCC_TESTS)
  streamcc_add_test(sample.spectrum.cuda
                    COMMAND sh -c "echo 'skipped: needs cuBLAS and cuFFT' && exit 77")
endif()
