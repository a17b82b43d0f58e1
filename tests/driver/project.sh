# shellcheck shell=bash disable=SC2154
# A user's CMake project, for the tests of the two ways to bring streamcc into one.

# check_project CMAKE_LINE [CMAKE_ARG...]
check_project() {
    local project="$PWD/my project" build="$PWD/my build"
    mkdir "$project"
    cp "$inputs/scale_main.c" "$project"
    echo '#define FACTOR (BASE + 1)' >"$project/my factor.h"
    cat - "$inputs/scale.sk" >"$project/2d scale.sk" <<<'#include "my factor.h"'
    echo '#include "2d scale.sk.h"' >"$project/user.c"
    cat >"$project/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.21)
project(app C)
$1
add_executable(app scale_main.c user.c)
target_compile_definitions(app PRIVATE scale=my_scale)
streamcc_add_kernels(app SOURCES "2d scale.sk" TARGETS sse cuda PREFIX my_ OPTIONS -DBASE=2)
END
    cmake -G Ninja -S "$project" -B "$build" "${@:2}" >/dev/null
    expect 0 'Compiling kernels' ninja -C "$build"
    expect 0 '30 60 90' "$build/app"
    expect 0 'no work to do' ninja -C "$build"

    echo '#define FACTOR (BASE + 2)' >"$project/my factor.h"
    expect 0 'Compiling kernels' ninja -C "$build"
    expect 0 '40 80 120' "$build/app"
    expect 0 'no work to do' ninja -C "$build"
}
