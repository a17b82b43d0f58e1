# libstreamrt, shared (the target `streamrt`) and static (`streamrt_static`).

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

streamcc_embed(OUTPUT helpers_source.c NAME helpers_source FILES device/helpers.cl)
# A folder uses only those before it.
set(sources launch.c helpers_source.c)
foreach(folder core drivers cuda opencl spu device cpu calls spread pipeline)
  file(GLOB own CONFIGURE_DEPENDS ${folder}/*.c)
  list(APPEND sources ${own})
endforeach()
add_library(streamrt_objects OBJECT ${sources})
target_include_directories(streamrt_objects PRIVATE . include)
target_compile_definitions(streamrt_objects PRIVATE _GNU_SOURCE)
target_compile_options(streamrt_objects PRIVATE -fno-fast-math -ffp-contract=off)
target_link_libraries(streamrt_objects PRIVATE OpenMP::OpenMP_C Threads::Threads)
set_target_properties(streamrt_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(streamrt SHARED $<TARGET_OBJECTS:streamrt_objects>)
set_target_properties(streamrt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
# OpenMP's threads and the drivers cannot survive the unloading of the library.
target_link_options(streamrt PRIVATE LINKER:-z,nodelete)

# Hidden symbols of an archive would still collide with a program's own, so the objects are joined
# into one, in which those symbols can be made local.
add_custom_command(
  OUTPUT streamrt.o
  COMMAND ${CMAKE_LINKER} -r -o streamrt.o $<TARGET_OBJECTS:streamrt_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden streamrt.o
  DEPENDS streamrt_objects $<TARGET_OBJECTS:streamrt_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(streamrt_static STATIC streamrt.o)
set_target_properties(streamrt_static PROPERTIES OUTPUT_NAME streamrt LINKER_LANGUAGE C)
add_library(streamcc::streamrt_static ALIAS streamrt_static)

foreach(library streamrt streamrt_static)
  target_include_directories(${library} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PUBLIC m PRIVATE ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(streamrt PRIVATE OpenMP::OpenMP_C Threads::Threads)
# As flags, so that a project that links the archive has no package of its own to find.
target_link_libraries(streamrt_static PRIVATE ${OpenMP_C_FLAGS} -pthread)

add_subdirectory(mpi)
