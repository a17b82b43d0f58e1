# The helpers that these folders use are in cmake/testing.cmake.
foreach(folder unit diagnostics ops runtime lang math random driver)
  streamcc_add_folder(${folder})
endforeach()
