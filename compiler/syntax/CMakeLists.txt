find_package(BISON 3.7 REQUIRED)
find_package(FLEX REQUIRED)

bison_target(grammar grammar.y "${CMAKE_CURRENT_BINARY_DIR}/grammar.c"
  COMPILE_FLAGS "-Wall -Wno-precedence -Werror")
flex_target(lexer lexer.l "${CMAKE_CURRENT_BINARY_DIR}/lexer.c")
# The skeletons of flex and bison are not written for our warnings.
set_source_files_properties(${FLEX_lexer_OUTPUTS} ${BISON_grammar_OUTPUT_SOURCE}
  PROPERTIES COMPILE_OPTIONS "-Wno-conversion;-Wno-sign-conversion;-Wno-unused;-Wno-unused-parameter")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(streamcc_syntax STATIC ${sources} ${BISON_grammar_OUTPUTS} ${FLEX_lexer_OUTPUTS})
target_include_directories(streamcc_syntax SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(streamcc_syntax PUBLIC streamcc_base)
