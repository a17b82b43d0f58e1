# What `cmake --install` gives. Nothing holds the prefix, so the installed tree can be moved.

include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/streamcc")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

if(TARGET streamcc)
  set_target_properties(streamcc PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS streamcc EXPORT streamcc)
  configure_file(share/streamcc.1.in streamcc.1 @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/streamcc.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  set(data "${CMAKE_INSTALL_DATADIR}")
  install(FILES share/completion.bash RENAME streamcc
          DESTINATION "${data}/bash-completion/completions")
  install(DIRECTORY share/vim/ DESTINATION "${data}/vim/vimfiles")
  install(DIRECTORY share/vscode DESTINATION "${data}/streamcc")
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs lang-spec samples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
endif()
install(TARGETS streamrt streamrt_static EXPORT streamcc
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
# All that `cmake --install` needs, without the tests and samples.
add_custom_target(streamcc_installed)
foreach(part streamcc streamrt streamrt_static streamjit streammpi streamcc-commands)
  if(TARGET ${part})
    add_dependencies(streamcc_installed ${part})
  endif()
endforeach()
install(DIRECTORY runtime/include/ TYPE INCLUDE)

configure_file(cmake/streamrt.pc.in streamrt.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/streamrt.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

write_basic_package_version_file(streamcc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT streamcc NAMESPACE streamcc:: FILE targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/streamcc-config.cmake cmake/kernels.cmake
              "${PROJECT_BINARY_DIR}/streamcc-config-version.cmake"
        DESTINATION "${package_folder}")
