# libstreamjit holds the compiler too, and exports none of it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# One library for each stage. A folder uses only those above it.
function(streamcc_stage folder)
  file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.c")
  add_library(streamcc_${folder} STATIC ${sources})
  target_include_directories(streamcc_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(streamcc_${folder} PUBLIC ${ARGN})
endfunction()

add_subdirectory(stdlib)
streamcc_stage(base)
streamcc_stage(ir streamcc_base m)
add_subdirectory(syntax)
streamcc_stage(types streamcc_syntax streamcc_ir)
streamcc_stage(lower streamcc_types streamcc_stdlib)
streamcc_stage(passes streamcc_ir)
target_include_directories(streamcc_passes PUBLIC ../runtime/include)
streamcc_stage(tuning streamcc_passes streamcc_lower)
streamcc_stage(emit streamcc_passes ${CMAKE_DL_LIBS})
streamcc_stage(settings streamcc_emit streamcc_lower)
add_subdirectory(jit)

# The source for a device starts with these.
foreach(device cuda opencl)
  streamcc_embed(OUTPUT ${device}_prelude.c NAME emit_${device}_prelude
    FILES emit/prelude_${device}.h emit/prelude_detours.h ../runtime/include/streamrt/ops_scalar.h
          emit/prelude_group.h emit/prelude_nvidia.h)
  target_sources(streamcc_emit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${device}_prelude.c")
endforeach()
foreach(part atomic board)
  streamcc_embed(OUTPUT ${part}_prelude.c NAME emit_${part}_prelude FILES emit/prelude_${part}.h)
  target_sources(streamcc_emit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${part}_prelude.c")
endforeach()

# The page of -explain=html holds these.
foreach(part css js)
  streamcc_embed(OUTPUT page_${part}.c NAME emit_page_${part} FILES emit/page.${part})
  target_sources(streamcc_emit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_${part}.c")
endforeach()
