# The library's source as one text, `stdlib_source`. A file uses only those before it.
streamcc_embed(OUTPUT stdlib_source.c NAME stdlib_source
  FILES common.sk coefficients.sk pair.sk exp.sk log.sk power.sk turns.sk trig.sk erf.sk exact.sk
        fma.sk philox.sk random.sk)
add_library(streamcc_stdlib STATIC "${CMAKE_CURRENT_BINARY_DIR}/stdlib_source.c")
