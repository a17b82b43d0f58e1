# Programs for libFuzzer. See README.md. Other builds only tell the linter how they are compiled.
function(add_fuzzer name library)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(language "streamcc_emit;streamcc_lower" language.c mutate.c)
add_fuzzer(files streamcc_commands files.c)
add_fuzzer(tuning "streamcc_emit;streamcc_tuning" tuning.c)
