#!/usr/bin/env bash
# Options, and the exit statuses: 0, 1 for a fault in the input, 2 for wrong usage.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
cp "$inputs/scale.sk" .

expect 0 'usage: streamcc' streamcc -help
expect 0 'usage: streamcc' streamcc --help
expect 0 'streamcc 0.' streamcc -version

expect 2 'no kernel file' streamcc
expect 2 'one kernel file' streamcc scale.sk scale.sk
expect 2 "unknown option '-frobnicate'" streamcc scale.sk -frobnicate
expect 2 "unknown option '-c'" streamcc -c scale.sk
expect 2 "'-o' needs a value" streamcc scale.sk -o
expect 2 "unknown target 'vax'; the targets are cpu, scalar" streamcc scale.sk -target=cpu,vax
expect 2 "unknown target ''" streamcc scale.sk -target=cpu,
expect 2 'exclude each other' streamcc scale.sk -strict -fast
expect 2 'cannot start a C name' streamcc scale.sk -prefix=2d
expect 2 'cannot start a C name' streamcc scale.sk '-prefix=a(){}'
expect 2 'NAME=VALUE' streamcc scale.sk -D =1
expect 2 'ast, ir or llvm' streamcc scale.sk -emit=pdf
expect 2 'no arguments' streamcc targets scale.sk
expect 2 'STREAMCC_SCHEDULE_SEED' env STREAMCC_SCHEDULE_SEED=-1 "$STREAMCC" scale.sk

echo 'kernel void f(out float r<>) { r = nothing; }' >wrong.sk
expect 1 'wrong.sk:1:36: error: ' streamcc wrong.sk
expect 1 'wrong.sk:1:36: error: ' streamcc wrong.sk -emit=ir
expect 1 'missing.sk' streamcc missing.sk
expect 1 'error: ' streamcc .
expect 1 'error: ' streamcc "$STREAMCC"
expect 0 'scale' streamcc scale.sk -emit=ast
expect 0 'scale' streamcc scale.sk -emit=ir
streamcc scale.sk -emit=ir 2>/dev/null >/dev/full && fail 'a lost listing went unnoticed'
same 'files after runs that write none' 'scale.sk wrong.sk' "$(listing .)"

same 'targets' 'avx2 avx512 cuda neon opencl scalar spu sse' \
    "$(streamcc targets | awk '($2 == "yes" || $2 == "no") && NF > 2 { print $1 }' | sort | xargs)"

# -D, -I and -prefix reach the generated code, in each of their spellings.
mkdir headers
echo '#define FACTOR TWICE(BASE)' >headers/factor.h
cat - scale.sk >macros.sk <<<'#include <factor.h>'
expect 1 'factor.h' streamcc macros.sk
streamcc -I headers -D BASE=2 '-DTWICE(v)=(2*(v))' --target scalar --prefix=my_ -- macros.sk
link program "$include" -Dscale=my_scale "$inputs/scale_main.c" macros.sk.c
expect 0 '40 80 120' ./program
expect 1 'sse' env SK_TARGET=sse ./program

# The variables that tests steer the compiler with leave the result as it is.
STREAMCC_VERIFY=1 STREAMCC_SCHEDULE_SEED=7 streamcc scale.sk -target=sse,neon -fast -check
link program "$include" "$inputs/scale_main.c" scale.sk.c
expect 0 '25 50 75' ./program
