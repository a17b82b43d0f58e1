# libstreammpi, which is left out where there is no MPI.

option(STREAMCC_MPI "Build libstreammpi, if MPI is installed" ${PROJECT_IS_TOP_LEVEL})
if(NOT STREAMCC_MPI OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(NOTICE "streamcc: libstreammpi and its samples are left out, since MPI was not found; "
                 "on Debian, install libopenmpi-dev and openmpi-bin")
  return()
endif()

add_library(streammpi SHARED node.c streammpi.c transport.c)
add_library(streamcc::streammpi ALIAS streammpi)
set_target_properties(streammpi PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 1 C_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
target_compile_definitions(streammpi PRIVATE _GNU_SOURCE)
target_include_directories(streammpi PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# As paths, so that a program gets the very MPI that the library was built with.
target_include_directories(streammpi SYSTEM PUBLIC ${MPI_C_INCLUDE_DIRS})
target_link_libraries(streammpi PUBLIC streamrt ${MPI_C_LIBRARIES}
                                PRIVATE OpenMP::OpenMP_C Threads::Threads)
# MPI calls back into the library when it ends.
target_link_options(streammpi PRIVATE LINKER:-z,nodelete)

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
list(JOIN mpi_flags " " mpi_flags)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
configure_file(streammpi.pc.in streammpi.pc @ONLY)
install(TARGETS streammpi EXPORT streamcc)
install(FILES include/streammpi.h TYPE INCLUDE)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/streammpi.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
