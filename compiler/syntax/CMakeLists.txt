find_package(BISON 3.7 REQUIRED)
find_package(FLEX REQUIRED)

bison_target(grammar grammar.y "${CMAKE_CURRENT_BINARY_DIR}/grammar.c"
  COMPILE_FLAGS "-Wall -Wno-precedence -Werror")
flex_target(lexer lexer.l "${CMAKE_CURRENT_BINARY_DIR}/lexer.c")
# The skeletons of flex and bison are not written for our warnings.
set_source_files_properties(${FLEX_lexer_OUTPUTS} ${BISON_grammar_OUTPUT_SOURCE}
  PROPERTIES COMPILE_OPTIONS "-Wno-conversion;-Wno-sign-conversion;-Wno-unused;-Wno-unused-parameter")

# A copy of mcpp that opens its files through expand.c.
find_path(MCPP_INCLUDE_DIR mcpp_lib.h REQUIRED)
find_library(MCPP_LIBRARY libmcpp.a REQUIRED)
set(mcpp "${CMAKE_CURRENT_BINARY_DIR}/libmcpp_redirected.a")
add_custom_command(
  OUTPUT "${mcpp}"
  COMMAND "${CMAKE_OBJCOPY}" --redefine-sym fopen=expand_open "${MCPP_LIBRARY}" "${mcpp}"
  DEPENDS "${MCPP_LIBRARY}"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(streamcc_syntax STATIC ${sources} ${BISON_grammar_OUTPUTS} ${FLEX_lexer_OUTPUTS}
  "${mcpp}")
target_compile_definitions(streamcc_syntax PRIVATE _GNU_SOURCE)
target_include_directories(streamcc_syntax SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}"
  "${MCPP_INCLUDE_DIR}")
target_link_libraries(streamcc_syntax PUBLIC streamcc_base PRIVATE "${mcpp}")
