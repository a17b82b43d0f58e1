# The costs of a GPU beside its kernels. Its peer is plain CUDA, so it needs the toolkit.

find_package(CUDAToolkit QUIET)
if(NOT TARGET CUDA::cudart OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  return()
endif()

add_custom_command(
  OUTPUT natural.o
  COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -Xcompiler=-fPIC,-fno-threadsafe-statics,-fno-exceptions
          -gencode=arch=compute_75,code=compute_75 -c "${CMAKE_CURRENT_SOURCE_DIR}/natural.cu"
          -o natural.o
  DEPENDS natural.cu natural.h
  VERBATIM)
add_executable(bench_overheads main.c natural.o)
streamcc_add_kernels(bench_overheads SOURCES overheads.sk TARGETS cpu cuda opencl)
target_link_libraries(bench_overheads PRIVATE bench_data CUDA::cudart)
