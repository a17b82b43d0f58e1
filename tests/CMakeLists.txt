# The helpers that these folders use are in cmake/testing.cmake.
foreach(folder unit diagnostics ops runtime lang math random driver)
  add_subdirectory(${folder})
endforeach()
