# find_package(streamcc) gives streamcc::streamcc, streamcc::streamrt and streamcc_add_kernels.
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernels.cmake")
