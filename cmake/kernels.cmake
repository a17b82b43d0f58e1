# streamcc_add_kernels(target SOURCES file... [TARGETS name...] [OPTIONS option...] [PREFIX prefix]
#                      [STATIC_RUNTIME])
#
# Compiles kernel files into `target`, puts their headers on its include path and links the
# runtime. A kernel file is compiled again when it, a file that it includes, or streamcc changes.
#
# STREAMCC_COMPILER names another streamcc to run, as a cross build may need. In a build for 64-bit
# PowerPC, the target spu also runs STREAMCC_SPU_GCC and STREAMCC_EMBEDSPU, which are searched for.
# STREAMCC_SPU_FLAGS adds to the flags of the first.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Sets `variable` to the targets that `cpu` stands for on the machine that the build is for.
function(streamcc_cpu_targets variable)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(${variable} sse avx2 avx512 PARENT_SCOPE)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(${variable} neon PARENT_SCOPE)
  else()
    set(${variable} scalar PARENT_SCOPE)
  endif()
endfunction()

# Builds the SPE program of `stem`.spu.c, and embeds it in `target` under the name that streamcc expects.
function(_streamcc_embed_spu target stem options)
  find_program(STREAMCC_SPU_GCC spu-gcc REQUIRED)
  find_program(STREAMCC_EMBEDSPU NAMES ppu-embedspu embedspu REQUIRED)
  cmake_path(GET stem FILENAME name)
  set(prefix "")
  foreach(option IN LISTS options)
    if(option MATCHES "^--?prefix=(.*)")
      set(prefix "${CMAKE_MATCH_1}")
    endif()
  endforeach()
  string(MAKE_C_IDENTIFIER "${prefix}${name}_spu" symbol)
  set(includes "$<TARGET_PROPERTY:streamcc::streamrt,INTERFACE_INCLUDE_DIRECTORIES>")
  add_custom_command(
    OUTPUT "${stem}.spu.o"
    BYPRODUCTS "${stem}.spu"
    COMMAND "${STREAMCC_SPU_GCC}" -O2 -std=gnu11 -ffunction-sections ${STREAMCC_SPU_FLAGS}
            "-I$<JOIN:${includes},;-I>"
            -MD -MF "${stem}.spu.d" -MT "${stem}.spu.o" "${stem}.spu.c" -o "${stem}.spu"
            -Wl,--auto-overlay,--reserved-space=163840 -lm
    COMMAND "${STREAMCC_EMBEDSPU}" -m64 "${symbol}" "${stem}.spu" "${stem}.spu.o"
    DEPENDS "${stem}.spu.c"
    DEPFILE "${stem}.spu.d"
    COMMENT "Embedding the SPE program of ${name} in ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${stem}.spu.o")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${STREAMCC_SPU_LIBRARIES})
endfunction()

function(streamcc_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC_RUNTIME" "PREFIX" "SOURCES;TARGETS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: streamcc_add_kernels(target SOURCES file... [TARGETS name...] "
                        "[OPTIONS option...] [PREFIX prefix] [STATIC_RUNTIME])")
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "Kernels compile to C: add C to the languages of your project().")
  endif()

  # Another machine's streamcc would take `cpu` for its own processor.
  if(CMAKE_CROSSCOMPILING)
    if(NOT arg_TARGETS AND NOT arg_OPTIONS MATCHES "-target")
      set(arg_TARGETS cpu)
    endif()
    streamcc_cpu_targets(cpu)
    list(JOIN cpu "," cpu)
    list(TRANSFORM arg_TARGETS REPLACE "^cpu$" "${cpu}")
  endif()

  set(options ${arg_OPTIONS})
  if(arg_TARGETS)
    list(JOIN arg_TARGETS "," target_list)
    list(APPEND options "-target=${target_list}")
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND options "-prefix=${arg_PREFIX}")
  endif()

  set(compiler streamcc::streamcc)
  if(STREAMCC_COMPILER)
    set(compiler "${STREAMCC_COMPILER}")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    set(stem "${folder}/${name}")
    set(outputs "${stem}.c" "${stem}.h")
    if("spu" IN_LIST arg_TARGETS AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc64|powerpc64)$")
      list(APPEND outputs "${stem}.spu.c")
      _streamcc_embed_spu(${target} "${stem}" "${options}")
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND "${compiler}" "${source}" ${options} -o "${folder}" -MF "${stem}.d"
      DEPENDS "${source}" "${compiler}"
      DEPFILE "${stem}.d"
      COMMENT "Compiling kernels ${name} for ${target}"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c" "${stem}.h")
    if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
      set_property(SOURCE "${stem}.c" TARGET_DIRECTORY ${target} APPEND
                   PROPERTY COMPILE_OPTIONS $<$<CONFIG:>:-O2>)
    endif()
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  set(runtime streamcc::streamrt)
  if(arg_STATIC_RUNTIME)
    set(runtime streamcc::streamrt_static)
  endif()
  # Unlike target_link_libraries, this leaves the caller free to use either of its signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
endfunction()

cmake_policy(POP)
