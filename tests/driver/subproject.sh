#!/usr/bin/env bash
# A project can build streamcc as a part of itself.
#
# usage: subproject.sh fetch|subdirectory|cross
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
source "$SOURCE_DIR/tests/driver/project.sh"
need cmake ninja make c++ git

# A repository of the working tree, which may hold changes that are not committed.
mkdir 'the source'
tar -C "$SOURCE_DIR" -c --exclude='./build*' --exclude='./.?*' . | tar -x -C 'the source'
git -C 'the source' init -q -b main
git -C 'the source' add -A
git -C 'the source' -c user.name=test -c user.email=test@localhost commit -q -m copy

case $1 in
fetch)
    write_project "set(url_of_streamcc [[file://$PWD/the source]])
$(code_in docs/building.md 'include(FetchContent)')"
    check_project 'Unix Makefiles' -DCMAKE_C_FLAGS=-O0
    ;;
subdirectory)
    write_project "add_subdirectory([[$PWD/the source]] streamcc)"
    check_project Ninja
    for object in 'streamrt_objects.dir/core/launch.c' 'app.dir/app.kernels/2d_scale.sk.c'; do
        ninja -C 'my build' -t commands | grep -F "$object.o -c" | grep -q -e ' -O2 ' ||
            fail "$object is not optimised"
    done
    ;;
cross)
    need aarch64-linux-gnu-g++ qemu-aarch64
    emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    cross=(--toolchain "$SOURCE_DIR/tests/cross/aarch64.cmake"
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++)
    write_project "add_subdirectory([[$PWD/the source]] streamcc)"
    check_project Ninja "${cross[@]}"
    grep -q ops_neon.h 'my build/archive.kernels/2d scale.sk.c'

    # What that build installs is a package for the other machine.
    cmake --install 'my build' --prefix "$PWD/for arm" >/dev/null
    write_project 'find_package(streamcc REQUIRED)'
    PATH=${STREAMCC%/*}:$PATH check_project 'Unix Makefiles' "${cross[@]}" \
        -DCMAKE_PREFIX_PATH="$PWD/for arm"
    ;;
esac
