# What `cmake --install` gives. Nothing holds the prefix, so the installed tree can be moved.

include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/streamcc")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

if(TARGET streamcc)
  set_target_properties(streamcc PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS streamcc EXPORT streamcc)
endif()
install(TARGETS streamrt EXPORT streamcc INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/include/ TYPE INCLUDE)

configure_file(cmake/streamrt.pc.in streamrt.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/streamrt.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

write_basic_package_version_file(streamcc-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT streamcc NAMESPACE streamcc:: FILE targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/streamcc-config.cmake cmake/kernels.cmake
              "${PROJECT_BINARY_DIR}/streamcc-config-version.cmake"
        DESTINATION "${package_folder}")
