# find_package(streamcc) gives streamcc_add_kernels and the targets in the namespace streamcc::.

# Kernels compile to C, even in a project of C++ or Fortran.
enable_language(C)
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernels.cmake")

# A package for another machine has no compiler that runs here.
if(NOT TARGET streamcc::streamcc OR
   NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  find_program(STREAMCC_COMPILER streamcc NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT STREAMCC_COMPILER)
    set(streamcc_FOUND FALSE)
    set(streamcc_NOT_FOUND_MESSAGE
        "Put a streamcc that runs on this machine on the PATH, or name it in STREAMCC_COMPILER.")
  endif()
endif()
