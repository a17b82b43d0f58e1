# libstreamjit, and its preprocessor, which lies in a folder beside it.
add_library(streamjit SHARED request.c spawn.c streamjit.c)
add_library(streamcc::streamjit ALIAS streamjit)
get_target_property(soversion streamrt SOVERSION)
set(helper_folder streamjit-${PROJECT_VERSION})
target_compile_definitions(streamjit PRIVATE _GNU_SOURCE
  "STREAMJIT_PREPROCESSOR=\"${helper_folder}/preprocessor\"")
target_include_directories(streamjit PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(streamjit PUBLIC streamrt PRIVATE streamcc_jit streamcc_settings)
# LLVM stays loaded, and so must the handlers for fork.
target_link_options(streamjit PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(streamjit PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${soversion} INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runtime")

add_executable(streamjit_preprocessor preprocessor.c)
target_link_libraries(streamjit_preprocessor PRIVATE streamcc_syntax)
set_target_properties(streamjit_preprocessor PROPERTIES OUTPUT_NAME preprocessor
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/runtime/${helper_folder}")
add_dependencies(streamjit streamjit_preprocessor)

configure_file(streamjit.pc.in streamjit.pc @ONLY)
install(TARGETS streamjit EXPORT streamcc INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS streamjit_preprocessor DESTINATION "${CMAKE_INSTALL_LIBDIR}/${helper_folder}")
install(FILES include/streamjit.h TYPE INCLUDE)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/streamjit.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
