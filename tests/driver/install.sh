#!/usr/bin/env bash
# The installed tree serves pkg-config and find_package, even after it has been moved.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
source "$SOURCE_DIR/tests/driver/project.sh"
need cmake ninja pkg-config

cmake --install "$BUILD_DIR" --prefix "$PWD/first" >/dev/null
mv first moved
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/moved" -name streamrt.pc)")
export PKG_CONFIG_PATH

moved/bin/streamcc "$inputs/scale.sk"
# shellcheck disable=SC2046
"$CC" "${sanitizer_flags[@]}" -O2 "$inputs/scale_main.c" scale.sk.c \
    $(pkg-config --cflags --libs streamrt)
expect 0 '25 50 75' ./a.out
expect 0 "$PWD/moved/" ldd ./a.out
expect 0 "$PWD/moved/" ldd moved/bin/streamcc
same 'the version' "$(streamcc -version)" "streamcc $(pkg-config --modversion streamrt)"

libraries=$(pkg-config --static --libs streamrt)
# shellcheck disable=SC2046,SC2086
"$CC" "${sanitizer_flags[@]}" -O2 "$inputs/scale_main.c" scale.sk.c -o static \
    $(pkg-config --cflags streamrt) ${libraries/-lstreamrt/-l:libstreamrt.a}
expect 0 '25 50 75' ./static

mv moved 'moved again'
check_project 'find_package(streamcc REQUIRED)' -DCMAKE_PREFIX_PATH="$PWD/moved again" \
    -DCMAKE_C_FLAGS="$SANITIZER_FLAGS"
