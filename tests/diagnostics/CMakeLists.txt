file(GLOB sources CONFIGURE_DEPENDS *.c)
streamcc_add_check_test(diagnostics SOURCES ${sources} LIBRARIES streamcc_lower
  ARGUMENTS "${PROJECT_SOURCE_DIR}")
