# Where a project builds streamcc as a part of itself, for another machine, the compiler must still
# run on this one. So it is built apart, without the parent's toolchain.

include(ExternalProject)

set(host_folder "${PROJECT_BINARY_DIR}/host")
set(host_cmake "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
               --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}")
ExternalProject_Add(streamcc_host
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  BINARY_DIR "${host_folder}"
  CONFIGURE_COMMAND ${host_cmake} -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
                    -DSTREAMCC_TESTS=OFF -DSTREAMCC_SAMPLES=OFF
  BUILD_COMMAND ${host_cmake} --build <BINARY_DIR> --target streamcc
  INSTALL_COMMAND ""
  BUILD_BYPRODUCTS "${host_folder}/bin/streamcc")

add_executable(streamcc::streamcc IMPORTED GLOBAL)
set_target_properties(streamcc::streamcc PROPERTIES IMPORTED_LOCATION "${host_folder}/bin/streamcc")
add_dependencies(streamcc::streamcc streamcc_host)
