#!/usr/bin/env bash
# Any name works for a variable or a file. A kernel whose name cannot be exported is told so.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need g++
"$CC" -c "$include" "$inputs/scale_main.c"

cp "$inputs/names.sk" 2d-blur.sk
streamcc 2d-blur.sk "$every_target"
link program "$include" scale_main.o 2d-blur.sk.c
for target in $(targets_here); do
    expect 0 '25 50 75' env SK_TARGET="$target" ./program
done
printf '#include <%s>\n' complex.h errno.h math.h stdio.h 2d-blur.sk.h >user.c
"$CC" "${warnings[@]}" -DN=1024 -I. "$include" -fsyntax-only user.c
g++ "${warnings[@]}" -I. "$include" -fsyntax-only -x c++ user.c

for name in select main class printf y1 sk_sync; do
    echo "kernel void $name(float x<>, out float r<>) { r = 2.5 * x; }" >kernel.sk
    expect 1 "kernel.sk:1:13: error: '$name' " streamcc kernel.sk
    expect 1 '-prefix' streamcc kernel.sk
    streamcc kernel.sk -prefix=my_ -target=scalar
    link program "$include" "-Dscale=my_$name" "$inputs/scale_main.c" kernel.sk.c
    expect 0 '25 50 75' ./program
done
expect 1 "'free' is a name in the C library" streamcc "$inputs/scale.sk" -D scale=ee -prefix=fr

# These are free in C, so they are exported as they are, whatever a device makes of them.
for name in local half barrier rotate threadIdx; do
    echo "kernel void $name(float x<>, out float r<>) { r = 2.5 * x; }"
done >devices.sk
streamcc devices.sk -target=scalar,opencl
link program "$include" -Dscale=barrier "$inputs/scale_main.c" devices.sk.c
expect 0 '25 50 75' ./program
