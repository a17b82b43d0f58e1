#!/usr/bin/env bash
# The tarball and the Debian package serve programs wherever they are unpacked, once the source and
# the build are gone.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
source "$SOURCE_DIR/tests/driver/project.sh"
need cpack dpkg-deb dpkg-shlibdeps ninja make pkg-config c++ unshare

# In a namespace of its own, the test can cover those two folders.
if [[ ${1:-} != apart ]] && unshare --map-root-user --mount true; then
    unshare --map-root-user --mount bash "$0" apart
    exit
fi

cpack --config "$BUILD_DIR/CPackConfig.cmake" -B packages >/dev/null
mkdir unpacked
tar -x -z --no-same-owner -f packages/streamcc-*.tar.gz -C unpacked --strip-components=1
dpkg-deb --extract packages/streamcc_*.deb root
expect 0 libgomp1 dpkg-deb --field packages/streamcc_*.deb Depends
version=$(streamcc -version)
code_in docs/building.md LDLIBS >Makefile
cp -r "$inputs" inputs
inputs=$PWD/inputs
if [[ ${1:-} == apart ]]; then
    mount -t tmpfs none "$BUILD_DIR"
    mount -t tmpfs none "$SOURCE_DIR"
else
    echo 'skipped: hiding the source and the build, which takes a mount namespace'
fi

# use_prefix FOLDER: as a user would set up the shell.
use_prefix() {
    PATH=$1/bin:$PATH
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name streamrt.pc)")
    export PKG_CONFIG_PATH
    expect 0 "$1/" ldd "$1/bin/streamcc"
    same 'the version' "$version" "$(command streamcc --version)"
    same "the library's version" "$version" "streamcc $(pkg-config --modversion streamrt)"
    expect 0 "$version" cat "$1"/share/man/man1/streamcc.1
    expect 0 'usage: streamcc run' command streamcc run -help
    expect 0 "$1/" ldd "$1/libexec/streamcc/streamcc-commands"
}

run_sample() {
    local samples=$1/share/doc/streamcc/samples
    command streamcc "$samples/saxpy/saxpy.sk" -target=sse,neon
    # shellcheck disable=SC2046
    "$CC" "${sanitizer_flags[@]}" -fopenmp -I. -I"$samples/common" "$samples"/{saxpy,common}/*.c \
        saxpy.sk.c $(pkg-config --cflags --libs streamrt) -o saxpy
    expect 0 "$1/" ldd ./saxpy
    expect 0 ok ./saxpy
}

for prefix in "$PWD/root/usr" "$PWD/unpacked"; do
    use_prefix "$prefix"
    run_sample "$prefix"
done

cp inputs/scale_main.c main.c
echo '#define FACTOR 3' >factor.h
cat - inputs/scale.sk >blur.sk <<<'#include "factor.h"'
make -s LDFLAGS="$SANITIZER_FLAGS"
expect 0 '30 60 90' ./main
make -q
echo '#define FACTOR 4' >factor.h
make -s LDFLAGS="$SANITIZER_FLAGS"
expect 0 '40 80 120' ./main

libraries=$(pkg-config --static --libs streamrt)
# shellcheck disable=SC2086
"$CC" "${sanitizer_flags[@]}" main.o blur.sk.o -o static ${libraries/-lstreamrt/-l:libstreamrt.a}
expect 0 '40 80 120' ./static

mv unpacked 'moved again'
write_project 'find_package(streamcc 0.1 REQUIRED)'
for generator in Ninja 'Unix Makefiles'; do
    check_project "$generator" -DCMAKE_PREFIX_PATH="$PWD/moved again" -DCMAKE_C_FLAGS=-O0 \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS="$SANITIZER_FLAGS"
done
