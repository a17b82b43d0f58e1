find_package(OpenMP REQUIRED COMPONENTS C)

add_library(runtime_support STATIC support.c)
target_include_directories(runtime_support PUBLIC "${PROJECT_SOURCE_DIR}/runtime/include")
target_compile_definitions(runtime_support PUBLIC _GNU_SOURCE)
target_link_libraries(runtime_support PUBLIC streamcc_check OpenMP::OpenMP_C)

# Parts of the runtime that are hidden in the libraries.
streamcc_add_check_test(runtime_parts SOURCES parts.c
  LIBRARIES runtime_support streamrt_objects m ${CMAKE_DL_LIBS})
target_include_directories(runtime_parts PRIVATE "${PROJECT_SOURCE_DIR}/runtime")

# Hand-written modules, which watch what the runtime asks of them.
streamcc_add_check_test(runtime_boxes SOURCES boxes.c probe.c LIBRARIES runtime_support streamrt)
streamcc_add_check_test(runtime_folds SOURCES folds.c probe.c LIBRARIES runtime_support streamrt)
streamcc_add_check_test(runtime_memory SOURCES memory.c probe.c LIBRARIES runtime_allocations)

add_library(runtime_allocations OBJECT allocations.c)
target_link_libraries(runtime_allocations PUBLIC runtime_support streamrt_static)
target_link_options(runtime_allocations INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=mmap)

streamcc_add_test(runtime_exports COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" ${CMAKE_NM}
  "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:streamrt> $<TARGET_FILE:streamrt_static>)

# ---- The drivers' own headers ----

find_program(STREAMCC_CXX c++)
find_path(CUDA_HEADERS nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
find_path(OPENCL_HEADERS CL/cl.h)
foreach(maker CUDA OPENCL)
  set(command sh -c "echo 'skipped: needs c++ and the headers of ${maker}' && exit 77")
  if(STREAMCC_CXX AND ${maker}_HEADERS)
    set(command ${STREAMCC_CXX} -std=c++17 -fsyntax-only -DWITH_${maker} "-I${${maker}_HEADERS}"
                "-I${PROJECT_SOURCE_DIR}/runtime" "-I${PROJECT_SOURCE_DIR}/runtime/include"
                "${CMAKE_CURRENT_SOURCE_DIR}/prototypes.cpp")
  endif()
  string(TOLOWER ${maker} name)
  streamcc_add_test(runtime_prototypes_${name} COMMAND ${command})
endforeach()

# ---- A mock of CUDA ----

add_library(runtime_mock_cuda SHARED mock_cuda.c)
target_include_directories(runtime_mock_cuda PRIVATE "${PROJECT_SOURCE_DIR}/runtime"
  "${PROJECT_SOURCE_DIR}/runtime/include")
# NVRTC's name has no code of its own: its symbols are found in the library that it needs.
file(GENERATE OUTPUT mock_nvrtc.c CONTENT "extern int mock_nvrtc;\n")
add_library(runtime_mock_nvrtc SHARED "${CMAKE_CURRENT_BINARY_DIR}/mock_nvrtc.c")
target_link_libraries(runtime_mock_nvrtc PUBLIC runtime_mock_cuda)
target_link_options(runtime_mock_nvrtc PUBLIC LINKER:--no-as-needed)
set_target_properties(runtime_mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(runtime_mock_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 42)
add_library(runtime_mock_builtins SHARED "${CMAKE_CURRENT_BINARY_DIR}/mock_nvrtc.c")
set_target_properties(runtime_mock_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins SOVERSION 42.0)
add_dependencies(runtime_mock_nvrtc runtime_mock_builtins)
# In a folder of their own, so that no other test finds them.
set_target_properties(runtime_mock_cuda runtime_mock_nvrtc runtime_mock_builtins
                      PROPERTIES LIBRARY_OUTPUT_DIRECTORY mock)

streamcc_add_check_test(runtime_driver SOURCES driver.c mock_module.c probe.c
  LIBRARIES runtime_support streamrt runtime_mock_nvrtc)
streamcc_add_check_test(runtime_cache_cuda SOURCES cache.c mock_module.c probe.c
  LIBRARIES runtime_support streamrt runtime_mock_nvrtc)
target_compile_definitions(runtime_cache_cuda PRIVATE ON_MOCK)

# ---- Compiled kernels, on each target ----

add_library(runtime_kernels STATIC)
streamcc_add_kernels(runtime_kernels SOURCES kernels.sk brook.br doubles.sk
  TARGETS scalar cpu opencl cuda)
streamcc_add_kernels(runtime_kernels SOURCES strict.sk TARGETS scalar cpu opencl cuda
  OPTIONS -strict)
streamcc_cpu_targets(levels)
list(GET levels 0 lowest)
streamcc_add_kernels(runtime_kernels SOURCES narrow.sk TARGETS ${lowest})

foreach(program calls process profile dispatch limits)
  add_executable(runtime_${program} ${program}.c)
  target_link_libraries(runtime_${program} PRIVATE runtime_support runtime_kernels)
endforeach()
target_sources(runtime_calls PRIVATE arguments.c large.c repeats.c streams.c values.c views.c)

foreach(target scalar cpu opencl cuda)
  streamcc_add_test(runtime_calls_${target} COMMAND runtime_calls ${target}
    ENVIRONMENT ${${target}_environment})
  if(NOT target STREQUAL cpu)
    streamcc_add_test(runtime_profile_${target} COMMAND runtime_profile ${target}
      ENVIRONMENT ${${target}_environment})
  endif()
  if(NOT target STREQUAL scalar)
    streamcc_add_test(runtime_process_${target} COMMAND runtime_process ${target}
      ENVIRONMENT ${${target}_environment})
  endif()
endforeach()

# ---- Processors ----

streamcc_add_test(runtime_dispatch COMMAND runtime_dispatch ENVIRONMENT ${opencl_environment})
find_program(QEMU_X86_64 qemu-x86_64)
function(runtime_test_processor name model level)
  if(QEMU_X86_64 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT STREAMCC_SANITIZE)
    set(command ${QEMU_X86_64} -cpu ${model} $<TARGET_FILE:runtime_dispatch> ${level})
  else()
    set(command sh -c "echo 'skipped: needs qemu-x86_64 and no sanitizers' && exit 77")
  endif()
  streamcc_add_test(runtime_dispatch_${name} COMMAND ${command})
endfunction()
runtime_test_processor(sse2 qemu64,-sse3 sse)
runtime_test_processor(avx2 max,-avx512f avx2)
runtime_test_processor(no_fma max,-fma sse)
runtime_test_processor(avx_off max,-xsave sse)

# ---- Lesser OpenCL devices ----

include(CheckIncludeFile)
set(CMAKE_REQUIRED_DEFINITIONS -DCL_TARGET_OPENCL_VERSION=300)
check_include_file(CL/cl_layer.h HAVE_OPENCL_LAYERS)
if(HAVE_OPENCL_LAYERS)
  add_library(runtime_lesser_device MODULE lesser_device.c)
  set(layer OPENCL_LAYERS=$<TARGET_FILE:runtime_lesser_device>)
endif()
streamcc_add_kernels(runtime_limits SOURCES tally.sk TARGETS opencl)
streamcc_add_test(runtime_limits COMMAND runtime_limits ENVIRONMENT ${layer} ${opencl_environment})
# Only a GPU gets pinned transfers, and entries that are built one by one.
streamcc_add_test(runtime_calls_as_gpu LONG COMMAND runtime_calls opencl
  ENVIRONMENT LESSER_GPU=yes ${layer} ${opencl_environment})
streamcc_add_check_test(runtime_cache_opencl SOURCES cache.c LIBRARIES runtime_support
  ENVIRONMENT ${layer} ${opencl_environment})
streamcc_add_kernels(runtime_cache_opencl SOURCES cached.sk TARGETS opencl)

# ---- NVRTC itself ----

add_executable(runtime_nvrtc nvrtc.c)
target_include_directories(runtime_nvrtc PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(runtime_nvrtc PRIVATE runtime_support streamrt_objects m ${CMAKE_DL_LIBS})
add_library(runtime_instructions OBJECT)
streamcc_add_kernels(runtime_instructions SOURCES instructions.sk TARGETS cuda)
streamcc_add_test(runtime_nvrtc ENVIRONMENT ${cuda_environment} COMMAND runtime_nvrtc
  "${CMAKE_CURRENT_BINARY_DIR}/runtime_instructions.kernels/instructions.sk.cu")
