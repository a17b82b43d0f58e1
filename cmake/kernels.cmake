# streamcc_add_kernels(target SOURCES file... [TARGETS name...] [OPTIONS option...] [PREFIX prefix])
#
# Compiles kernel files into `target`, puts their headers on its include path and links the
# runtime. A kernel file is compiled again when it, a file that it includes, or streamcc changes.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(streamcc_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "SOURCES;TARGETS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: streamcc_add_kernels(target SOURCES file... [TARGETS name...] "
                        "[OPTIONS option...] [PREFIX prefix])")
  endif()

  set(options ${arg_OPTIONS})
  if(arg_TARGETS)
    list(JOIN arg_TARGETS "," target_list)
    list(APPEND options "-target=${target_list}")
  endif()
  if(DEFINED arg_PREFIX)
    list(APPEND options "-prefix=${arg_PREFIX}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    set(stem "${folder}/${name}")
    add_custom_command(
      OUTPUT "${stem}.c" "${stem}.h"
      COMMAND streamcc::streamcc "${source}" ${options} -o "${folder}" -MF "${stem}.d"
      DEPENDS "${source}" streamcc::streamcc
      DEPFILE "${stem}.d"
      COMMENT "Compiling kernels ${name} for ${target}"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c" "${stem}.h")
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # Unlike target_link_libraries, this leaves the caller free to use either of its signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES streamcc::streamrt)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES streamcc::streamrt)
endfunction()

cmake_policy(POP)
