find_package(OpenMP REQUIRED COMPONENTS C)

add_library(runtime_support STATIC support.c)
target_include_directories(runtime_support PUBLIC "${PROJECT_SOURCE_DIR}/runtime/include")
target_compile_definitions(runtime_support PUBLIC _GNU_SOURCE)
target_link_libraries(runtime_support PUBLIC streamcc_check OpenMP::OpenMP_C)

# Parts of the runtime that are hidden in the libraries.
streamcc_add_check_test(runtime_parts SOURCES parts.c
  LIBRARIES runtime_support streamrt_objects m ${CMAKE_DL_LIBS})
target_include_directories(runtime_parts PRIVATE "${PROJECT_SOURCE_DIR}/runtime")

# Hand-written modules, which watch what the runtime asks of them.
streamcc_add_check_test(runtime_boxes SOURCES boxes.c probe.c LIBRARIES runtime_support streamrt)
streamcc_add_check_test(runtime_folds SOURCES folds.c probe.c LIBRARIES runtime_support streamrt)
streamcc_add_check_test(runtime_memory SOURCES memory.c probe.c
  LIBRARIES runtime_support streamrt_static)
target_link_options(runtime_memory PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=mmap)

streamcc_add_test(runtime_exports COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" ${CMAKE_NM}
  "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:streamrt> $<TARGET_FILE:streamrt_static>)
