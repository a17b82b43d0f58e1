#!/usr/bin/env bash
# Generated C under the flags that users have. No flag may change what -strict computes.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need gcc g++ clang clang++

mapfile -t targets < <(targets_here | grep -v -x -e cuda -e opencl)
"$CC" -c "$include" "$inputs/mixed_main.c"

# Sets `bits` to what mixed.o computes on each target. The flags are the linker's.
run_everywhere() {
    link program mixed_main.o mixed.o "$@"
    bits=$(for target in "${targets[@]}"; do SK_TARGET=$target ./program | cksum; done)
}

# keeps_bits COMPILER FLAG...
keeps_bits() {
    "$@" "$include" -c mixed.sk.c -o mixed.o
    run_everywhere
    same "the bits from '$*'" "$expected" "$bits"
}

# Code may refuse a flag, if it says which.
keeps_bits_or_refuses() {
    if "$@" "$include" -c mixed.sk.c -o mixed.o 2>refusal; then
        run_everywhere
        same "the bits from '$*'" "$expected" "$bits"
    else
        grep -q -e 'without -ffast-math' refusal || fail "'$*' failed: $(<refusal)"
    fi
}

streamcc "$inputs/mixed.sk" "$every_target" -strict
gcc -O0 "$include" -c mixed.sk.c -o mixed.o
run_everywhere
expected=$bits
same 'different results among the targets' 1 "$(sort -u <<<"$expected" | wc -l)"
# A program that is linked with -ffast-math starts with subnormals turned off.
run_everywhere -ffast-math
same 'the bits in a program linked with -ffast-math' "$expected" "$bits"

keeps_bits clang -O0
for compiler in gcc clang; do
    keeps_bits $compiler -O2 -std=c99 "${warnings[@]}"
    keeps_bits $compiler -O3 -march=native
    keeps_bits_or_refuses $compiler -O2 -march=native -ffp-contract=fast
    keeps_bits_or_refuses $compiler -O2 -ffast-math
    keeps_bits_or_refuses $compiler -O2 -ffinite-math-only
    keeps_bits_or_refuses $compiler -O2 -funsafe-math-optimizations
done

streamcc "$inputs/mixed.sk" "$every_target" -check
gcc -std=c99 "${warnings[@]}" -fsyntax-only "$include" mixed.sk.c
clang -std=c99 "${warnings[@]}" -fsyntax-only "$include" mixed.sk.c

# The header twice, beside another that has the same struct, and from C++.
streamcc "$inputs/mixed.sk" -prefix=other_ -o other
cat >twice.c <<'END'
#include "mixed.sk.h"
#include "mixed.sk.h"
#include "other/mixed.sk.h"
int main(void) {
    Body body = {1, {1, 2, 3}, 2, true};
    double weight = 0;
    sk_stream *bodies = sk_stream_wrap(SK_TYPE_Body, sk_shape1(1), &body);
    sk_stream *weights = sk_stream_wrap(SK_DOUBLE, sk_shape1(1), &weight);
    const sk_status status = weigh(bodies, weights);
    sk_stream_free(bodies);
    sk_stream_free(weights);
    return status != SK_OK || weight != 6;
}
END
gcc -c "$include" mixed.sk.c -o mixed.o
for compiler in 'gcc -std=c99' 'clang -std=c11' 'g++ -x c++ -std=c++11' 'clang++ -x c++ -std=c++20'; do
    $compiler "${warnings[@]}" "$include" -c twice.c
    link program twice.o mixed.o
    SK_TARGET=cpu ./program
done

# Two different structs of one name must not be taken for each other.
streamcc "$inputs/mixed.sk" -prefix=other_ -D mass=charge -o other
expect 1 'define struct Body differently' gcc "$include" -fsyntax-only twice.c
