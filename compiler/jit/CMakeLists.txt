# streamcc_jit, which compiles kernels in the process. Without LLVM it only says so.
set(llvm_version 19)
set(needs "LLVM ${llvm_version} and its clang (on Debian, llvm-${llvm_version}-dev and clang-${llvm_version})")
option(STREAMCC_JIT "Build the JIT, if there is LLVM" ${PROJECT_IS_TOP_LEVEL})

# LLVM's own CMake package would ask for C++ and for all that LLVM itself links.
function(ask_llvm variable question)
  execute_process(COMMAND "${STREAMCC_LLVM_CONFIG}" ${question} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

set(found FALSE)
if(STREAMCC_JIT AND NOT CMAKE_CROSSCOMPILING)
  find_program(STREAMCC_LLVM_CONFIG NAMES llvm-config-${llvm_version} llvm-config)
  ask_llvm(version --version)
  ask_llvm(llvm_programs --bindir)
  ask_llvm(llvm_headers --includedir)
  ask_llvm(llvm_libraries --libdir)
  if(version MATCHES "^([0-9]+)[.]([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL llvm_version)
    set(llvm_library libLLVM.so.${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
    if(EXISTS "${llvm_programs}/clang" AND EXISTS "${llvm_headers}/llvm-c/LLJIT.h"
       AND EXISTS "${llvm_libraries}/${llvm_library}")
      set(found TRUE)
    endif()
  endif()
endif()

if(NOT found)
  if(STREAMCC_JIT)
    message(NOTICE "Leaving out libstreamjit, -emit=llvm and the commands run, verify, bench and "
                   "tune, which need ${needs}")
  endif()
  add_library(streamcc_jit STATIC absent.c)
  target_compile_definitions(streamcc_jit PRIVATE "STREAMCC_JIT_NEEDS=\"${needs}\"")
  target_link_libraries(streamcc_jit PUBLIC streamcc_emit streamrt)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/absent[.]c$")
add_library(streamcc_jit STATIC ${sources})
target_include_directories(streamcc_jit SYSTEM PRIVATE "${llvm_headers}")
target_compile_definitions(streamcc_jit PRIVATE _GNU_SOURCE
  "STREAMCC_LLVM_FOLDER=\"${llvm_libraries}\"" "STREAMCC_LLVM_NAME=\"${llvm_library}\"")
find_package(Threads REQUIRED)
target_link_libraries(streamcc_jit PUBLIC streamcc_emit streamrt
                                   PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The headers of operations, as bitcode for each target. With these flags clang passes wide vectors
# in registers.
set(avx2_flags -mavx2)
set(avx512_flags -mavx512f)
streamcc_cpu_targets(cpu_targets)
set(targets scalar ${cpu_targets})
list(REMOVE_DUPLICATES targets)
foreach(target IN LISTS targets)
  string(TOUPPER "${target}" attribute)
  set(flags ${${target}_flags})
  if(NOT target STREQUAL scalar)
    list(APPEND flags "-DOPERATIONS_HEADER=\"streamrt/ops_${target}.h\""
                      -DOPERATIONS_TARGET=SK_${attribute})
  endif()
  set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/${target}.bc")
  add_custom_command(
    OUTPUT "${bitcode}"
    COMMAND "${llvm_programs}/clang" -O2 -fno-vectorize -fno-slp-vectorize -fPIC -fno-ident -w
            -fno-asynchronous-unwind-tables -fno-strict-aliasing -fno-math-errno ${flags}
            "-I${PROJECT_SOURCE_DIR}/runtime/include" -MD -MF "${bitcode}.d" -c -emit-llvm
            "${CMAKE_CURRENT_SOURCE_DIR}/bitcode/operations.c" -o "${bitcode}"
    DEPENDS bitcode/operations.c
    DEPFILE "${bitcode}.d"
    COMMENT "Compiling the operations for ${target} to bitcode"
    VERBATIM)
  streamcc_embed(OUTPUT ${target}_bitcode.c NAME jit_${target}_bitcode FILES "${bitcode}")
  target_sources(streamcc_jit PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_bitcode.c")
endforeach()

add_subdirectory(library)
