# The helpers that these folders use are in cmake/testing.cmake.
add_subdirectory(cross)
if(STREAMCC_COMPILER)
  return()
endif()
foreach(folder unit diagnostics ops runtime lang math random pipeline driver commands fuzz course explain jit mpi)
  add_subdirectory(${folder})
endforeach()
