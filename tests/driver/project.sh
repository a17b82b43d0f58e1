# shellcheck shell=bash disable=SC2154
# A user's CMake project, for the tests of each way to bring streamcc into one.

# write_project CMAKE_LINES: a C++ program with kernels of its own, in a static library and in a
# shared one, and a C program that holds the runtime. Every path has a space.
write_project() {
    project="$PWD/my project"
    rm -rf "$project"
    mkdir "$project"
    cp "$inputs"/{scale_main.c,host.cpp} "$project"
    cat - "$inputs/scale.sk" >"$project/2d scale.sk" <<<'#include "my factor.h"'
    cat >"$project/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.21)
project(app C CXX)
function(describe_flags variable)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(\${variable} "\${CMAKE_C_FLAGS} \${CMAKE_BUILD_TYPE} \${CMAKE_C_STANDARD} \${options}
                   \${definitions} \${CMAKE_EXE_LINKER_FLAGS} \${BUILD_SHARED_LIBS}" PARENT_SCOPE)
endfunction()
describe_flags(before)
$1
describe_flags(after)
if(NOT before STREQUAL after OR TARGET samples OR TARGET unit OR CPACK_GENERATOR)
  message(FATAL_ERROR "streamcc changed its parent: \${after}")
endif()

add_library(archive STATIC)
streamcc_add_kernels(archive SOURCES "2d scale.sk" PREFIX archive_ OPTIONS -DBASE=0)
add_library(shared SHARED)
streamcc_add_kernels(shared SOURCES "2d scale.sk" TARGETS scalar PREFIX shared_ OPTIONS -DBASE=1)
add_executable(app host.cpp)
streamcc_add_kernels(app SOURCES "2d scale.sk" TARGETS scalar cuda OPTIONS -DBASE=2)
target_link_libraries(app PRIVATE archive shared)

add_executable(alone scale_main.c)
streamcc_add_kernels(alone SOURCES "2d scale.sk" TARGETS scalar OPTIONS -DBASE=2 STATIC_RUNTIME)
END
}

# check_project GENERATOR [CMAKE_ARG...]: programs start under `emulator`, if that is set.
check_project() {
    local build="$PWD/my build"
    rm -rf "$build"
    echo '#define FACTOR (BASE + 1)' >"$project/my factor.h"
    cmake -G "$1" -S "$project" -B "$build" "${@:2}" >/dev/null
    expect 0 'Compiling kernels' cmake --build "$build" --parallel 2
    expect 0 '1 2 3' "${emulator[@]}" "$build/app"
    expect 0 '30 60 90' "${emulator[@]}" "$build/alone"
    [[ $(readelf -d "$build/alone") != *streamrt* ]] || fail 'the static runtime was not linked'
    [[ ! -e $build/compile_commands.json ]] || fail 'streamcc left a compilation database'
    [[ $(cmake --build "$build") != *Compiling* ]] || fail 'kernels were compiled for no reason'

    echo '#define FACTOR (BASE + 2)' >"$project/my factor.h"
    expect 0 'Compiling kernels' cmake --build "$build" --parallel 2
    expect 0 '2 3 4' "${emulator[@]}" "$build/app"
}
