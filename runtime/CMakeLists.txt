# libstreamrt, shared (the target `streamrt`) and static (`streamrt_static`).

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

streamcc_embed(OUTPUT helpers_source.c NAME helpers_source FILES device/helpers.cl)
add_library(streamrt_objects OBJECT
  core/bind.c core/contents.c core/domain.c core/error.c core/fault.c core/fold.c core/launch.c
  core/layout.c core/layout_copy.c core/memory.c core/overlap.c core/process.c core/profile.c core/route.c
  core/stand_in.c core/storage.c core/stream.c core/target.c core/view.c
  cpu/boxes.c cpu/cache.c cpu/cells.c cpu/cells_avx2.c cpu/cells_avx512.c cpu/cells_plain.c
  cpu/features.c cpu/launch.c cpu/chunked.c cpu/routine.c cpu/rows.c cpu/running.c cpu/task.c
  cpu/team.c cpu/tiling.c
  cpu/census.c core/careful.c cpu/drain.c cpu/scatter.c
  device/buffers.c device/cache.c device/choice.c device/chunks.c device/device.c device/faults.c
  device/grid.c device/helpers.c device/launch.c device/loader.c device/residence.c
  device/results.c device/transfer.c helpers_source.c
  pipeline/chain.c pipeline/chain_boxes.c pipeline/chain_plan.c pipeline/chain_scratch.c
  pipeline/fusion.c pipeline/queue.c pipeline/run.c pipeline/steps.c pipeline/value.c
  cuda/backend.c cuda/compile.c cuda/interop.c
  core/order.c cpu/block_chain.c cpu/block_terms.c cpu/ordered.c cpu/ordered_small.c cpu/tree.c device/tiles.c
  core/part.c pipeline/chain_ranks.c
  spread/exchange.c spread/launch.c spread/memory.c spread/nodes.c spread/pushes.c spread/ranks.c
  spread/results.c spread/scan.c spread/scatters.c spread/sheet.c spread/sources.c spread/streams.c
  spread/track.c
  spu/job.c spu/pool.c
  opencl/backend.c)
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
