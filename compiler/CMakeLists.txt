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
