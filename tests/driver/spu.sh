#!/usr/bin/env bash
# The SPU's files and diagnostics, and modules for other processors. tests/cross runs their code.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"

streamcc "$inputs/scale.sk" -target=spu -o spu
streamcc "$inputs/scale.sk" -o cpu
same 'files' 'scale.sk.c scale.sk.h scale.sk.spu.c' "$(listing spu)"
cmp spu/scale.sk.h cpu/scale.sk.h
grep -q 'spu_mul(' spu/scale.sk.spu.c

# A module for every processor links here, and uses what it can.
streamcc "$inputs/scale.sk" -target=cpu,sse,neon,spu
link program "${warnings[@]}" "$include" -I. "$inputs/scale_main.c" scale.sk.c
expect 0 '25 50 75' ./program
expect 1 'the target spu is not available' env SK_TARGET=spu ./program

# Programs are C, with no decimal fractions for spu-gcc to truncate.
cat >names.sk <<'END'
kernel void f(float vec_uint4<>, float spu_add, out float qword<>) { qword = vec_uint4 + 0.1 * spu_add; }
END
for file in names.sk "$inputs"/{mixed,names}.sk "$SOURCE_DIR"/tests/random/ordered.sk \
    "$SOURCE_DIR"/samples/{black_scholes/black_scholes,kmeans/kmeans}.sk; do
    streamcc "$file" -target=spu -o programs
    program=programs/${file##*/}.spu.c
    "$CC" -fsyntax-only -std=gnu11 -Wall -Wextra -Werror -Wno-main "$include" \
        -I"$inputs/spu" -I"$SOURCE_DIR/tests/cross/cell/include" "$program"
    same "decimal fractions in $program" '' "$(grep -E '[ (][0-9]+\.[0-9]*[1-9][0-9]*F' "$program" || true)"
done

expect 1 "scale.sk:" streamcc "$inputs/scale.sk" -target=spu -strict
expect 1 "cannot be -strict on the SPU, whose floats are truncated" \
    streamcc "$inputs/scale.sk" -target=spu -strict
echo 'kernel void f(double a<>, out long r<>) { r = (long)(a * a); }' >exact.sk
streamcc exact.sk -target=spu -strict

cat >large.sk <<'END'
typedef struct { double cells[1024]; } Slab;
kernel void small(out float r<>) { r = 1; }
kernel void wide(Slab a<>, Slab b<>, Slab c<>, Slab d<>, Slab e<>, Slab f<>, Slab g<>, Slab h<>,
                 Slab i<>, out double r<>) { r = a.cells[0] + i.cells[0]; }
END
expect 1 "large.sk:3:13: error: 'wide' does not fit the SPU's local store" streamcc large.sk -target=spu
expect 1 'for buffers, and there are 151552' streamcc large.sk -target=spu
echo "const int table[20000] = {$(seq -s, 20000)}; kernel void f(int i<>, out int r<>) { r = table[i]; }" >table.sk
expect 1 '80000 bytes for constant tables' streamcc table.sk -target=spu
[[ ! -e table.sk.c && ! -e large.sk.c ]] || fail 'a refused file left outputs'
